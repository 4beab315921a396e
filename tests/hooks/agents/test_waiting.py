"""When a hook waits, and when it must not."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from agent_board.board.replies.deliveries import Reply
from tests.support.board.person import Person, live_cards, live_replies
from tests.support.board.stand_in import StandIn, decision, ending
from tests.support.sandbox import Home, wait_until

pytestmark = pytest.mark.usefixtures("system")
SILENT = ("", 0)


@pytest.mark.parametrize(
    ("env", "fields"),
    [
        pytest.param({"CLAUDE_CODE_SESSION_ATTENDED": "0"}, {}, id="headless"),
        pytest.param({"CLAUDE_CODE_SESSION_ATTENDED": ""}, {}, id="not known to be attended"),
        pytest.param({}, {"agent_id": "scout"}, id="subagent"),
        pytest.param({"CLAUDE_PID": "4194305"}, {}, id="replayed with no process"),
        pytest.param({"CLAUDE_PID": str(os.getppid())}, {}, id="inherited variables"),
        pytest.param({}, {"session_id": "two"}, id="no status file for the session"),
    ],
)
def test_only_the_attended_main_agent_of_claude_code_waits(host, env, fields):
    host.env |= env
    host.status_file.with_stem(str(os.getppid())).write_text(host.status_file.read_text())
    assert ending(host.ask_permission(**fields)) == SILENT
    assert host.run("Stop", "--await-reply", **fields) == SILENT


def test_a_reply_wakes_with_exit_2_and_is_delivered_only_at_its_prompt(host, home, person):
    waiter = host.ask_and_rest()
    person.card("Which database")
    (card,), replies = live_cards(home), live_replies(home)
    assert replies.send(card, Reply(text="SQLite")).state == "sent"
    message, status = ending(waiter)
    assert (message.splitlines()[-1], status) == ("SQLite", 2)
    assert (replies.status(card)["open"], replies.receipt(card.id)) == (False, "sent")
    host.run("UserPromptSubmit", prompt=f"<task-notification></task-notification>{message}")
    assert replies.receipt(card.id) == "delivered"
    assert not any("SQLite" in left.read_text() for left in Path(home.paths.requests).iterdir())


def test_a_reply_that_its_session_never_read_is_not_delivered(host, home, person):
    waiter = host.ask_and_rest()
    person.card("Which database")
    (card,), replies = live_cards(home), live_replies(home)
    replies.send(card, Reply(text="SQLite"))
    ending(waiter)
    host.run("SessionEnd", reason="other")
    assert replies.status(live_cards(home)[0])["state"] == "not-delivered"


def test_a_new_waiter_displaces_the_old_one(host, person):
    old = host.ask_and_rest()
    card = person.card("Which database")
    new = host.start("Stop", "--await-reply")
    assert ending(old) == SILENT
    person.answer(card, "--text", "SQLite")
    assert ending(new)[1] == 2


def test_a_hook_whose_launcher_was_killed_ends_and_its_card_says_so(host, person, processes):
    hook = host.ask_permission()
    person.card("make")
    hook.kill()
    assert ending(hook)[0] == ""
    assert not processes.running("hooks.entry")
    assert "terminal" in person.refused(person.card("make", answerable=False), "deny")


def test_a_reply_to_an_earlier_request_does_not_answer_the_same_one_asked_again(host, home, person):
    first = host.ask_permission()
    person.card("make")
    (old,), replies = live_cards(home), live_replies(home)
    token = replies.whole_request(old)["token"]
    second = host.ask_permission()
    assert ending(first) == SILENT
    person.card("make")
    assert replies.send(old, Reply((0,)), token).state == "stale"
    assert replies.send(live_cards(home)[0], Reply((0,)), token).state == "stale"
    assert second.poll() is None
    host.run("PostToolBatch")
    assert ending(second) == SILENT


def test_of_an_allow_and_a_deny_at_once_the_agent_gets_the_one_that_was_sent(host, home, person):
    hook = host.ask_permission()
    person.card("make")
    (card,), replies = live_cards(home), live_replies(home)
    token = replies.whole_request(card)["token"]
    with ThreadPoolExecutor(2) as pool:
        states = list(pool.map(lambda n: replies.send(card, Reply((n,)), token).state, (0, 1)))
    assert sorted(states) == ["sent", "stale"]
    assert decision(hook)["behavior"] == ("allow", "deny")[states.index("sent")]


def test_an_option_reaches_the_agent_as_it_wrote_it_not_as_the_card_clipped_it(host, person):
    label = "word " * 200 + "end"
    asked = {"questions": [{"question": "Which?", "options": [{"label": label}]}]}
    hook = host.start("PermissionRequest", tool_name="AskUserQuestion", tool_input=asked)
    person.answer(person.card("Which?"), "1")
    assert decision(hook)["updatedInput"] == {**asked, "answers": {"Which?": label}}


def test_a_long_path_is_no_obstacle_and_a_closed_request_leaves_no_text(
    tmp_path, processes, monkeypatch
):
    monkeypatch.setattr("agent_board.board.replies.deliveries._RECEIPT_SECONDS", 0)
    home = Home(tmp_path / ("a long folder " * 15) / "home")
    host, person = StandIn(home), Person(home)
    hook = host.ask_permission("make release")
    person.answer(person.card("make release"), "deny", "--text", "Not today")
    assert decision(hook)["message"].endswith("Not today")
    wait_until(lambda: not person.listed())
    (left,) = Path(home.paths.requests).iterdir()
    assert "release" not in left.read_text()
