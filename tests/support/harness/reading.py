"""Waiting for `--json` to say something."""

import time

from agent_board.board.store.sidecars import read_sessions
from tests.support.sandbox import wait_until

LISTS = ("needs", "working", "waiting", "stopped", "doneRecently")


def expect_board(home, **expected):
    """Wait until each named list has just these entries, by the fields given, and others none."""
    wanted = {name: expected.get(name, []) for name in LISTS}
    deadline = time.monotonic() + 60
    while True:  # Not wait_until: a failure should show how the last reading differs.
        board = home.board()
        shown = {name: _narrowed(board[name], wanted[name]) for name in LISTS}
        if shown == wanted or time.monotonic() > deadline:
            break
        time.sleep(0.1)
    assert shown == wanted
    assert board["notices"] == []
    return board


def expect_only(home, name, **fields):
    """Wait until the whole board is one row or card, in that list and with those fields."""
    return expect_board(home, **{name: [fields]})[name][0]


def ended_session(home):
    """The only sidecar, once it has had the last hook. That can be after its agent has exited."""
    (session,) = wait_until(lambda: [s for s in read_sessions(home.paths)[0] if s["endedAt"]])
    return session


def _narrowed(entries, wanted):
    if len(entries) != len(wanted):
        return entries
    return [{key: entry[key] for key in want} for entry, want in zip(entries, wanted, strict=True)]
