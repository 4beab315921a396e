"""A call with any value in any argument gets its answer, and the line stays open for the next."""

import asyncio
import json
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.support.board.live import Recorded, board_on
from tests.support.faults.mutations import damaged, seeded
from tests.support.page.serving import call, shake_hands
from tests.support.sandbox import PROGRAM

FIELDS = {"title": "Ship", "project": "shop", "due": "", "notes": [], "steps": ["- [ ] post"]}
VIEW = {"query": "a", "project": "", "unread": False, "kept": [], "more": {"done": 1}}


@contextmanager
def socket_line(home, serve):
    server = serve()
    with server.dial() as connection:
        shake_hands(connection, server.key)
        yield connection


@contextmanager
def stdio_line(home, _):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([PROGRAM, "--stdio"], **pipes, env=home.env, text=True) as board:
        yield SimpleNamespace(
            send=lambda text: print(text, file=board.stdin, flush=True),
            recv=lambda _: board.stdout.readline() or pytest.fail(board.stderr.read()),
        )
        assert (board.communicate()[1], board.returncode) == ("", 0)


def calls_on(home):
    """Whole ones, which reach the code behind each action."""
    home.write_progress("## shop\n### Ship\n- [x] pack\n- [ ] post\n")
    Recorded(home, "Asks").ask("make")
    Recorded(home, "Ended").stop("Which database should I use?").end()
    state = board_on(home)
    asyncio.run(state.refresh())
    card = next(card for card in state.state["needs"] if card["options"])
    rows = [row for shelf in state.state["shelves"].values() for row in shelf]
    key, name = next(row["key"] for row in rows if row["title"] == "Ship"), card["session"]
    answer = {"choices": [1], "text": "No", "token": "", "reply_id": "r", "scope": ""}
    by_arguments = {
        "whole_request answered_by dismiss restore say_yes": {"card_id": card["id"]},
        "reply": {"card_id": card["id"], **answer, "via": "page"},
        "outcome": {"card_id": card["id"], "reply_id": "r"},
        "diff controls edited": {"name": name},
        "session": {"name": name, "turns": 2},
        "outbox": {"name": name, "settled": 1},
        "send": {"name": name, "text": "Go on", "mode": "queue", "message_id": "m"},
        "stop": {"name": name, "turn": "1"},
        "take_back instruction_outcome": {"message_id": "m"},
        "find": {"word": "Asks", "closed": True},
        "mark_read": {"review_id": "r", "read": True},
        "add": {"project": "shop", "title": "Pay", "steps": ["a"], "due": "2099-01-01", "note": ""},
        "tick untick": {"key": key, "step": [1, "post"]},
        "task_fields remove archive restore_task resume_command": {"key": key},
        "edit": {"key": key, "was": FIELDS, "new": FIELDS | {"notes": ["Soon"]}},
        "undo": {"change_id": "c"},
        "search": {"query": "ship", "limit": 5, "project": "", "agent": "", "listed": [name]},
        "usage": {"days": 7, "by": "day", "project": ""},
        "history": {"days": 7},
        "look": {"view": VIEW | {"session": name}},
    }
    return [(action, given) for names, given in by_arguments.items() for action in names.split()]


@pytest.mark.parametrize("line_to", [socket_line, stdio_line])
def test_every_damaged_call_is_answered(home, serve, line_to):
    calls = calls_on(home)

    @seeded(100)
    def check(random):
        action, arguments = random.choice(calls)
        arguments = damaged(arguments, random)
        if "\\ud83d" not in json.dumps(arguments):  # Half a character makes the line no JSON.
            assert call(line, action, **arguments).keys() & {"result", "error"}

    with line_to(home, serve) as line:
        check()
    assert home.board()["notices"] == []
