"""A search's hit, in the list and in the details."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_board.board.views.terminal.drawing.lines import MUTED, Line, broken, wrapped

if TYPE_CHECKING:
    from agent_board.board.index.view_types import Hit
    from agent_board.board.view_types import ListedRow


def as_row(hit: Hit) -> ListedRow:
    """It has no key, so that nothing that changes a task on the board can take it for one."""
    return {
        "key": "",
        "session": hit["session"],
        "host": "",
        "agent": hit["agent"],
        "project": hit["project"],
        "branch": hit["branch"],
        "place": f"{hit['project']} ({hit['branch']})" if hit["branch"] else hit["project"],
        "title": hit["title"],
        "updatedAt": hit["updatedAt"],
        "age": hit["age"],
        "steps": hit["steps"],
        "stepNotes": [""] * len(hit["steps"]),
        "notes": hit["notes"],
        "remarks": [(hit["whence"], MUTED)],
        "actions": hit["actions"],
        "step": None,
        "done": 0,
        "total": 0,
        "prompt": "",
        "message": "",
        "offer": "",
        "reviewId": "",
        "question": None,
        "denied": [],
        "dismissed": [],
        "lines": [],
        "isUnsure": False,
        "isDue": False,
        "unread": False,
        "handKept": False,
        "blocked": False,
    }


def excerpt(hit: Hit, style: str = "") -> Line:
    return [(text, "bold yellow" if is_match else style) for text, is_match in hit["excerpt"]]


def found_lines(hit: Hit, width: int) -> list[Line]:
    """Where the words are, and the session's folder."""
    lines = wrapped(hit["folder"], MUTED, width) if hit["folder"] else []
    if hit["excerpt"]:
        lines += [[], [(hit["label"], f"bold {MUTED}")], *broken(excerpt(hit), width)]
    return lines
