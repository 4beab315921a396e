"""Lifecycle items, posted as the engine posts them."""

import time

from agent_board.board.store.items import post_item, read_returns
from agent_board.board.store.sidecars import read_sessions

KEY = "0123456789abcdef"


def returns(home):
    """The reasons with which it has been sent back; "" is a withdrawal."""
    return [each["reason"] for each in read_returns(home.paths, KEY)]


def post(home, state, *, driven=False, **fields):
    session = read_sessions(home.paths)[0][0] if driven else {"agent": "", "id": ""}
    item = {
        "key": KEY,
        "id": "shop-7",
        "title": "Add a basket",
        "workspace": str(home.project),
        "database": str(home.project / ".beads"),
        "run": "shop-1",
        "state": state,
        "steps": [],
        "note": "Which currency?" if state == "input" else "",
        "request": "Design: one table\nTasks: two",
        "digest": "first",
        "shown": True,
        "brief": "",
        "agent": session["agent"],
        "session": session["id"],
        "updated": time.time(),
    }
    post_item(home.paths, item | fields)
