"""Whether the hooks that setup installed are still there, at a price that every reader can pay."""

from __future__ import annotations

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.core.times import DAY
from agent_board.board.store.records import read_record
from agent_board.board.system import files
from agent_board.board.system.processes import is_alive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.shapes import Session
    from agent_board.board.system.paths import Paths

    Install = dict[str, Any]  # As `setup_cmds.editing.install_record` writes it.

# The launcher in a hook's command, bare or quoted, and its arguments in a plugin.
_HOOK_SIGNS = (b"/launcher --", b"/launcher' --", b'["--agent-status"')


def count_hooks(config: bytes) -> int:
    """Our hooks in an agent's file, whatever its format, and however a tool has laid it out."""
    return sum(map(config.count, _HOOK_SIGNS))


def hooked_installs(paths: Paths) -> list[Install]:
    return [
        each
        for each in _field("installs", paths.install_record, "installs", list)
        if isinstance(each, dict) and each.get("uses_launcher") and "agent" in each
    ]


def has_skill(paths: Paths, agent: str, name: str) -> bool:
    """Whether setup gave the agent our skill of that name."""
    installs = (each for each in hooked_installs(paths) if each["agent"] == agent)
    return any(f"/{name}/SKILL.md" in str(each.get("files")) for each in installs)


def has_lost_hooks(install: Install) -> bool:
    try:
        if counts := install.get("hooks"):
            return any(count_hooks(files.read_bytes(path)) < counts[path] for path in counts)
        # An older record has only the files. Those in the agent's own folder are the small ones.
        inside = f"{install['folder']}/"
        listed = sorted(install["files"], key=lambda path: not path.startswith(inside))
        return not any(count_hooks(files.read_bytes(p)) for p in listed if not p.endswith(".md"))
    except OSError:
        return False  # A sandbox may hide the file from us, but not from the agent.
    except (LookupError, TypeError, AttributeError, ValueError):
        return False  # `doctor` names a damaged record.


def removal_file(paths: Paths) -> str:
    return f"{paths.data}/hooks-removed.json"


def cut_off(paths: Paths, sessions: list[Session]) -> list[Session]:
    """The sessions that `setup --remove` left on the board, and that have been silent since."""
    last_heard = _field("removal", removal_file(paths), "sessions", dict)
    if not last_heard:
        return []
    return [each for each in sessions if last_heard.get(name_of(each)) == each["updated"]]


def may_be_running(session: Session, now: float) -> bool:
    if session["endedAt"]:
        return False
    alive = is_alive(session["process"])
    return now - session["updated"] < DAY if alive is None else alive


def _field(kind: str, path: str, name: str, shape: type) -> Any:
    try:
        value = (read_record(kind, path) or {}).get(name)
    except (BoardError, OSError):
        value = None
    return value if isinstance(value, shape) else shape()
