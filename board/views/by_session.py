"""How either live view finds a session among the cards and rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from agent_board.board.live.state import LiveState

if TYPE_CHECKING:
    from agent_board.board.live.state import LiveCard
    from agent_board.board.view_types import ListedRow


def everything(state: LiveState) -> list[LiveCard | ListedRow]:
    return [*state["needs"], *(row for rows in state["shelves"].values() for row in rows)]


def current_of(state: LiveState, session: str) -> LiveCard | ListedRow | None:
    """Open tasks are listed before finished ones, so the first is the session's current task."""
    if not session:
        return None
    return next((each for each in everything(state) if each["session"] == session), None)


def unread_from(listed: Sequence[LiveCard | ListedRow], start: str) -> list[str]:
    """The sessions that are ready to review, from `start` on and then from the top.

    One that has a card is counted among the cards, and reached with them.
    """
    listed = [each for each in listed if each["session"]]
    at = next((n for n, each in enumerate(listed) if each["session"] == start), 0)
    rows = (each for each in (*listed[at:], *listed[:at]) if "source" not in each)
    return list(dict.fromkeys(row["session"] for row in rows if row["unread"]))


def unread_after(listed: Sequence[LiveCard | ListedRow], start: str) -> list[str]:
    """The other unread sessions, from the open one on, so that skipping one hides no others."""
    return [name for name in unread_from(listed, start) if name != start]
