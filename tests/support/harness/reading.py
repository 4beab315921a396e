"""Waiting for `--json` to say something."""

import time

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


def _narrowed(entries, wanted):
    if len(entries) != len(wanted):
        return entries
    return [{key: entry[key] for key in want} for entry, want in zip(entries, wanted, strict=True)]
