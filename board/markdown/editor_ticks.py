"""Dating the tasks that are finished in an editor, which stamps nothing and may keep an old stamp.

A *sighting* pairs a task and the stamp that it had with the day on which it was first seen
finished, or with "" if it was seen open.
"""

from __future__ import annotations

from agent_board.board.core.digest import digest
from agent_board.board.markdown.steps import is_complete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from agent_board.board.markdown.entries import Entry


def sightings_in(
    entries: list[Entry], known: Mapping[str, str], saved_on: str, *, only_known: bool = False
) -> dict[str, str]:
    """With `only_known`, a finished task that was never seen open stays undated."""
    found = {}
    for name, entry, stamp in _named(entries):
        if not is_complete(entry.steps):
            found[name] = ""
        elif name in known or not (stamp or only_known):
            found[name] = known.get(name) or saved_on
    return found


def unstamped_days(
    entries: list[Entry], known: Mapping[str, str], saved_on: str
) -> dict[Entry, str]:
    """The day on which a task was finished, for each whose stamp does not say it."""
    return {
        entry: day
        for name, entry, stamp in _named(entries)
        if name in known and is_complete(entry.steps) and (day := known[name] or saved_on) != stamp
    }


def is_reopened(entry: Entry) -> bool:
    """It is open, and still has the stamp from when it was last finished."""
    steps = entry.steps if entry.is_hand_kept else []
    return bool(steps and "date" in steps[-1] and not is_complete(steps))


def _named(entries: list[Entry]) -> Iterator[tuple[str, Entry, str]]:
    twins: dict[str, int] = {}
    for entry in entries:
        if entry.is_hand_kept:
            stamp = entry.steps[-1].get("date", "") if entry.steps else ""
            name = f"{entry.project}/{entry.title}/{stamp}"
            twins[name] = twins.get(name, 0) + 1
            yield digest(f"{name}/{twins[name]}"), entry, stamp
