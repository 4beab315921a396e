"""The part of the board that one tab asked for, so that a large board costs it no more. Pure."""

from functools import cached_property
from typing import Any

from pydantic import BaseModel, NonNegativeInt

from agent_board.board.core.times import date_before
from agent_board.board.language import Words
from agent_board.board.listing import calm_line
from agent_board.board.live.archived import ArchivedTask
from agent_board.board.live.state import LiveState
from agent_board.board.schema import FinishedTask
from agent_board.board.views.by_session import current_of, everything, unread_after
from agent_board.board.views.search import matches

_FIRST_SHOWN = {"needs": 50, "working": 50, "waiting": 30, "stopped": 8, "done": 8}
_FIRST_SHOWN |= {"archived": 8, "found": 20}
_SHOWN_OF_A_DAY = 100


class View(BaseModel):
    query: str = ""
    project: str = ""
    agent: str = ""
    unread: bool = False  # keep only the rows that are ready to review
    kept: list[str] = []  # and those with these keys, which the person has opened since
    session: str = ""  # the one in the pane
    more: dict[str, NonNegativeInt] = {}  # by list, how many to show beyond the first

    def room_in(self, name: str) -> int:
        return _FIRST_SHOWN[name] + self.more.get(name, 0)

    def narrow(self, listed: list[Any]) -> list[Any]:
        if self.project:
            listed = [each for each in listed if each["project"] == self.project]
        if self.agent:
            listed = [each for each in listed if each["agent"] == self.agent]
        if self.query:
            known = self._matched
            for each in listed:
                if id(each) not in known:
                    known[id(each)] = each, matches(self.query, each)
            listed = [each for each in listed if known[id(each)][1]]
        return listed

    def forget_all_but(self, listed: list[Any]) -> None:
        for gone in self._matched.keys() - map(id, listed):
            del self._matched[gone]

    @cached_property
    def _matched(self) -> dict[int, tuple[object, bool]]:
        """By its `id`, each row and whether it matches. A row that changes is a new object."""
        return {}


def frame_of(state: LiveState, view: View, words: Words) -> dict[str, Any]:
    whole: dict[str, list[Any]] = {"needs": state["needs"], **state["shelves"]}
    lists = {}
    for name, listed in whole.items():
        matching = view.narrow(listed)
        if view.unread and name != "needs":
            matching = [row for row in matching if row["unread"] or row["key"] in view.kept]
        shown = matching[: view.room_in(name)]
        if name == "needs" and view.session:  # The pane has its cards, whatever the filters.
            shown += [
                card for card in listed if card["session"] == view.session and card not in shown
            ]
        lists[name] = {
            "total": len(listed),
            "matching": len(matching),
            "shown": shown,
        }
    rows: list[Any] = [row for shelf in state["shelves"].values() for row in shelf]
    view.forget_all_but(rows)
    return {
        "lists": lists,
        # Hits, History and the archive are fetched apart, and must hear of a new filter too.
        "filters": [view.query, view.project, view.agent, view.unread, view.more],
        "pane": {
            "session": view.session,
            "row": current_of(state, view.session),
            "othersUnread": len(_others_unread(state, view)),
            "othersAsking": sum(card["session"] != view.session for card in state["needs"]),
        },
        "open": [[card["host"], card["id"]] for card in state["needs"]],
        "questions": [row["question"]["id"] for row in rows if row.get("question")],
        "dismissed": [each for rows in whole.values() for row in rows for each in row["dismissed"]],
        "unread": sum(row["unread"] for rows in state["shelves"].values() for row in rows),
        "projects": _values("project", whole),
        "agents": _values("agent", whole),
        "calm": calm_line(state, words),
        "notices": state["notices"],
        "accounts": state["accounts"],
        "error": state["error"],
    }


def next_unread(state: LiveState, view: View) -> str:
    return next(iter(_others_unread(state, view)), "")


def _others_unread(state: LiveState, view: View) -> list[str]:
    listed = [e for e in everything(state) if e["unread"] or e["session"] == view.session != ""]
    return unread_after(view.narrow(listed), view.session)


def days_of(tasks: list[FinishedTask], view: View, days: int, now: float) -> list[dict[str, Any]]:
    """Each of the last days, oldest first, with what was finished on it."""
    by_date: dict[str, list[FinishedTask]] = {}
    for task in view.narrow(tasks):
        by_date.setdefault(task["finishedDate"], []).append(task)
    found = []
    for back in reversed(range(days)):
        date = date_before(now, back)
        finished = by_date.get(date, [])
        found.append({"date": date, "count": len(finished), "tasks": finished[:_SHOWN_OF_A_DAY]})
    return found


def found_in_archive(tasks: list[ArchivedTask], view: View) -> dict[str, Any]:
    matching = view.narrow(tasks)
    shown = matching[: view.room_in("archived")]
    return {"total": len(tasks), "matching": len(matching), "shown": shown}


def _values(field: str, lists: dict[str, list[Any]]) -> list[str]:
    return sorted({each[field] for listed in lists.values() for each in listed} - {""})
