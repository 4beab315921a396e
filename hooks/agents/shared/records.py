"""Every agent's past sessions, as the index asks for them."""

from __future__ import annotations

from agent_board.hooks.agents.shared import registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from agent_board.board.index.shapes import Gain, Listed, Origin, Place


def config_folders() -> list[tuple[str, str]]:
    parts = registry.histories().items()
    return [(agent, folder) for agent, part in parts for folder in part.config_folders()]


def transcripts(agent: str, config_folder: str) -> Iterable[Listed]:
    part = registry.history_of(agent)
    return part.transcripts(config_folder) if part else ()


def origin_of(agent: str, address: str) -> Origin | None:
    part = registry.history_of(agent)
    try:
        origin = part.origin_of(address) if part else None
    except (LookupError, TypeError, AttributeError, ValueError):
        return None  # Its first row has a shape that the reader does not know.
    if not origin or not all(isinstance(origin[key], str) for key in ("session", "folder")):
        return None
    return origin if origin["session"] and origin["session"].isprintable() else None


def gain_of(agent: str, address: str, origin: Origin, place: Place) -> Gain:
    from agent_board.hooks.agents.shared.gathering import gather

    part = registry.history_of(agent)
    assert part
    return gather(agent, part, address, origin, place)
