"""`send`, `stop` and `resume`: what they refuse, and that no instruction is lost."""

import json
import shlex
import time

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import DAY
from agent_board.board.editing.tidy import tidy
from agent_board.board.language import Words
from agent_board.board.replies.directing import Directing
from agent_board.board.store.items import read_answer
from agent_board.cli.wiring import sessions_for
from agent_board.hooks.agents.shared.registry import identities
from tests.support.board import items
from tests.support.board.stand_in import decision, ending
from tests.support.drive import Session
from tests.support.transcripts import dated

VARIABLES = [
    name
    for identity in identities().values()
    for name in (identity.SESSION_VARIABLE, *identity.MARKER_VARIABLES)
]
BATCH = {"tool_calls": [{"tool_name": "Bash", "tool_input": {}, "tool_use_id": "call"}]}


@pytest.fixture
def busy(host):
    host.set_status("busy")
    return host


def next_message(host):
    """Ends the turn, and gives what the waiting hook wakes the agent with."""
    host.run("Stop", last_assistant_message="Done.")
    message, status = host.run("Stop", "--await-reply")
    assert status == 2
    return message


def refusal(home, *args):
    done = home.call(*args, check=False)
    assert done.returncode == 1, done.stdout
    return done.stderr


def test_no_agent_can_send_stop_or_take_back(busy, home, director):
    director.send("Write the manual")
    before = home.files()
    for variable in VARIABLES:
        inside = {"env": {variable: "1"}}
        assert "Only the person" in director.refusal("Deploy", **inside)
        assert "Only the person" in director.refusal("--take-back", **inside)
        assert "Only the person" in director.stop(check=False, **inside)
    assert home.files() == before


def test_approve_counts_when_typed_and_not_when_sent(busy, home, director):
    items.post(home, "gate", driven=True)
    director.send("approve shop-7")
    busy.run("UserPromptSubmit", prompt=next_message(busy))
    director.wait_for_states("Delivered")
    assert read_answer(home.paths, items.KEY) is None
    busy.run("UserPromptSubmit", prompt="approve shop-7")
    assert read_answer(home.paths, items.KEY)


@pytest.mark.parametrize("agent", ["gemini", "copilot", "cursor", "backup"])
def test_an_agent_with_no_route_is_read_and_says_why_it_is_not_directed(home, director, agent):
    for state, message in (("working", "Back up"), ("waiting", "All is copied.")):
        status = {"session_id": "one", "cwd": str(home.project), "state": state, "message": message}
        home.call("--agent-status", "--agent", agent, stdin=status)
    assert "All is copied." in home.call("show", "one").stdout
    assert f"{agent} has no way" in director.refusal("Carry on")
    assert f"{agent} has no way" in director.stop(check=False)
    assert not director.outbox()


def test_a_session_that_is_found_by_a_part_is_named(busy, home):
    assert home.call("send", "on", "second thoughts, wait").stderr.startswith("one · ")
    assert not home.call("send", "one", "Go on").stderr


def test_the_setting_turns_both_off(busy, home, director):
    (home.path / ".config/agent-board").mkdir(parents=True, exist_ok=True)
    (home.path / ".config/agent-board/config.toml").write_text("replies = false\n")
    assert "off in the settings" in director.refusal("Carry on")
    assert "off in the settings" in director.stop(check=False)


@pytest.mark.parametrize(
    ("text", "reason"),
    [(" \n", "Write an"), ("x" * 8001, "8000"), ("a\0b", "")],
    ids=["empty", "long", "null"],
)
def test_text_that_is_refused_is_printed_again(busy, home, director, text, reason):
    done = home.call("send", "one", stdin=text, check=False)
    assert (done.returncode, done.stdout.strip()) == (1, text.strip())
    assert reason in done.stderr.replace(",", "")
    assert not director.outbox()


def test_queued_instructions_go_one_at_a_time_and_in_order(busy, director):
    for text in ("-1 is wrong", "Second", "Third"):
        director.send("--", text)
    assert director.send("--take-back") == "Third\n"
    for text in ("-1 is wrong", "Second"):
        message = next_message(busy)
        assert message.partition("] ")[2] == text
        busy.run("UserPromptSubmit", prompt=message)
    director.wait_for_states("Delivered", "Delivered", "Taken back")
    assert "too late" in director.refusal("--take-back")


def test_an_instruction_whose_session_closes_becomes_a_card(busy, home, director):
    director.send("Write the manual")
    busy.run("SessionEnd", reason="other")
    (card,) = home.board()["needs"]
    assert "Write the manual" in card["note"]
    assert director.send("--take-back") == "Write the manual\n"
    assert not home.board()["needs"]


def test_an_instruction_that_a_stop_held_back_goes_again_once(busy, home, director, person):
    for text in ("Write the manual", "Deploy"):
        director.send(text)
    assert "unsent: 2" in director.stop()
    director.send("Write the manual")
    (card,) = person.listed()  # That of the same words has gone.
    person.answer(card, "--text", "Deploy to staging")
    assert [each[1:] for each in director.outbox()] == [
        ("Write the manual", "Taken back"),
        ("Write the manual", "Queued"),
        ("Deploy to staging", "Queued"),
    ]
    assert next_message(busy).partition("] ")[2] == "Write the manual"
    assert director.send("--take-back") == "Deploy to staging\n"


def test_a_stop_calls_back_an_instruction_that_has_outrun_it(busy, director):
    director.send("--steer", "Use SQLite")
    assert busy.run("Stop", "--await-reply")[1] == 2
    assert "comes back on the board" in director.stop()


def test_a_message_that_claude_holds_at_its_wake_limit_is_followed_to_its_end(busy, home, director):
    def record(**row):
        (transcript := busy.folder / "projects/shop/one.jsonl").parent.mkdir(
            parents=True, exist_ok=True
        )
        with transcript.open("a") as file:
            file.write(json.dumps(*dated([row], time.time() + 0.002)) + "\n")

    director.send("Write the manual")
    notice = f"(started no turn: hook wake limit reached)</summary>\n{next_message(busy)}"
    record(type="queue-operation", operation="enqueue", content=notice)
    director.wait_for_states("Held")
    assert "Type any prompt" in director.refusal("One more")

    busy.run("UserPromptSubmit", prompt="Go on")
    record(type="queue-operation", operation="remove", content=notice)
    record(type="attachment", attachment={"type": "queued_command", "prompt": notice})
    director.send("One more")
    assert next_message(busy).endswith("One more")
    director.wait_for_states("Delivered", "Queued")


def test_claude_stops_at_its_next_tool_call_or_dialog(busy, director):
    assert "between tool calls" in director.stop()
    assert director.current()["turn"] == "running"
    assert json.loads(busy.run("PostToolBatch", **BATCH)[0])["continue"] is False
    assert director.current()["turn"] == "interrupted"
    busy.run("UserPromptSubmit", prompt="Try again")
    director.stop()
    assert decision(busy.ask_permission())["interrupt"]


def test_a_stop_never_reaches_a_later_turn(busy, home, director):
    seen = director.controls()["stop"]["turn"]
    director.stop()
    busy.run("Stop", last_assistant_message="Done.")
    busy.run("UserPromptSubmit", prompt="Next")
    with pytest.raises(BoardError, match="Nothing was stopped"):
        Directing(home.paths, sessions_for(home.paths), Words("en")).stop("claude.one", seen)
    assert ending(busy.start("PostToolBatch", **BATCH)) == ("", 0)


def test_a_session_is_resumed_in_its_folder_even_from_the_archive(home):
    (folder := home.path / "it's $(here)").mkdir()
    Session(home, "codex", "first-one", folder).prompt("Fix the login bug").stop().end()
    command = ["cd", str(folder), "&&", "codex", "resume", "first-one"]
    assert shlex.split(home.call("resume", "login").stdout) == command
    assert tidy(home.paths, time.time() + 60 * DAY)
    assert "first-one" not in home.call("sessions").stdout
    for word in ("login", "first-one"):
        assert shlex.split(home.call("resume", word).stdout) == command
    folder.rmdir()
    assert "folder is gone" in refusal(home, "resume", "login")
    assert "logout" in refusal(home, "resume", "logout")


def test_an_open_session_is_not_resumed(host, home):
    assert "still open" in refusal(home, "resume", "one")
