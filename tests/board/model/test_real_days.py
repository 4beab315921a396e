"""What a row or card says as hours and days pass, and when events mislead."""

import os
import time

import pytest

from agent_board.board.core.times import DAY, HOUR, MINUTE, clock_time
from agent_board.hooks.recording.recorder import record
from tests.support.drive import Session, board_after, titles
from tests.support.installed import outline
from tests.support.transcripts import dated, rows_of

ASKING = "Which database should I use?"
OFFERING = "I fixed the bug, and all tests pass. Would you like me to also update the docs?"


@pytest.fixture
def text_after(home, monkeypatch):
    def text(seconds=0):
        now = time.time() + seconds
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: now)
            return home.call(env={"COLUMNS": "200"}).stdout

    return text


def live(home, agent="claude"):
    """A session whose process is this one."""
    session = Session(home, agent).prompt()
    record(home.paths, agent, {"kind": "tool", "session": session.id, "pid": os.getpid()})
    return session


def test_a_tool_event_that_arrives_after_the_turns_end_keeps_its_question(home):
    Session(home).prompt().stop(ASKING).fire("PostToolBatch", tool_calls=[])
    assert outline(home.board()) == "?"


@pytest.mark.parametrize("step", ["- [?] Which port?", "- [!] No token"])
def test_a_reported_step_goes_as_a_closing_question_does(home, step):
    Session(home, session_id="quit").prompt().report("Quit", step).stop().end("prompt_input_exit")
    Session(home, session_id="lost").prompt().report("Lost", step).stop().end()
    assert [card["task"] for card in board_after(home, 2 * DAY)["needs"]] == ["Lost"]
    assert board_after(home, 4 * DAY)["needs"] == []


def test_a_dialog_that_cannot_be_checked_stays_and_is_marked(home):
    Session(home).prompt().ask()
    assert "Unconfirmed" not in str(home.board()["needs"])
    assert "Unconfirmed" in board_after(home, 3 * DAY)["needs"][0]["note"]


def test_another_machine_leaves_an_open_session_alone(home, monkeypatch):
    session = live(home).stop()
    before, now = session.sidecar.read_bytes(), time.time() + 10 * DAY
    monkeypatch.setattr("agent_board.board.system.processes.this_machine", lambda: "other/b/n")
    monkeypatch.setattr(time, "time", lambda: now)
    home.call("--tidy")
    assert session.sidecar.read_bytes() == before


def test_a_usage_limit_leads_with_its_reset_and_says_when_that_has_passed(home):
    at = time.time() + 2 * HOUR
    event = {"kind": "fail", "session": live(home).id, "text": "Limit reached", "resets_at": at}
    record(home.paths, "claude", event)
    (before,), (after,) = home.board()["needs"], board_after(home, 3 * HOUR)["needs"]
    assert 0 <= before["note"].index(clock_time(at, at)) < before["note"].index("Limit reached")
    assert ("has reset" in before["note"], "reset at" in after["note"]) == (False, True)


def test_a_session_that_will_go_on_by_itself_is_a_card_only_if_it_does_not(home, text_after):
    event = {"kind": "fail", "session": live(home).id, "text": "Limit reached", "resumes": True}
    record(home.paths, "claude", {**event, "resets_at": time.time() + HOUR})
    assert (outline(home.board()), outline(board_after(home, 2 * HOUR))) == ("w", "!")
    assert "goes on by itself at" in text_after()


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_row_names_the_running_tool_and_its_age(home, text_after, agent):
    live(home, agent).write_transcript(*dated(rows_of(agent, "whole-turn")[1:2], time.time()))
    assert "nope, 14 min" in text_after(14 * MINUTE + 5)


def test_a_turn_without_progress_is_flagged_and_still_working(home, text_after):
    live(home)
    assert "no progress" not in text_after(5 * MINUTE)
    assert "no progress" in text_after(43 * MINUTE)
    assert outline(board_after(home, 43 * MINUTE)) == "W"


@pytest.mark.parametrize(("times", "flagged"), [(2, False), (3, True)])
def test_a_command_that_fails_again_and_again_is_flagged(home, text_after, times, flagged):
    failure = rows_of("claude", "whole-turn")[1:3]
    live(home).write_transcript(*dated(failure * times, time.time()))
    assert ("failed 3 times" in text_after()) == flagged


def test_an_interrupted_session_says_so(home, text_after):
    live(home).write_transcript(*dated(rows_of("claude", "interrupt"), time.time()))
    assert "interrupted" in text_after(5)


def test_an_offer_is_no_card_but_leads_waiting_with_its_question(home, text_after):
    Session(home, session_id="offers").prompt("Fix the login bug").stop(OFFERING)
    Session(home, session_id="newer").prompt("Rename the cache").stop()
    board = home.board()
    assert outline(board) == "ww"
    assert titles(board["waiting"]) == ["Fix the login bug", "Rename the cache"]
    assert "also update the docs?" in text_after()


def test_an_ignored_folder_stays_off_the_board(home):
    helper = home.path / ".cache/plugin/run-1"
    helper.mkdir(parents=True)
    os.makedirs(home.paths.config, exist_ok=True)
    with open(home.paths.settings, "w") as settings:
        settings.write('ignore = ["~/.cache/plugin"]\n')
    Session(home, session_id="helper", cwd=helper).prompt("Summarise").ask()
    Session(home).prompt()
    assert outline(home.board()) == "W"


def test_a_queued_prompt_that_starts_before_the_interrupts_hook_is_working(home):
    began = time.time() - 10
    event = {"kind": "prompt", "session": "session-one", "text": "And then the docs"}
    record(home.paths, "claude", event, clock=lambda: began)
    session = Session(home)
    session.write_transcript(*dated(rows_of("claude", "whole-turn")[:1], time.time() - 0.05))
    event |= {"kind": "interrupt", "transcript": str(session.transcript)}
    record(home.paths, "claude", event)
    assert outline(home.board()) == "W"


def test_a_transcript_that_is_a_fifo_holds_nothing_up(home):
    session = Session(home).prompt()
    session.transcript.parent.mkdir(parents=True)
    os.mkfifo(session.transcript)
    session.prompt("Go on").stop(ASKING)
    assert outline(home.board()) == "?"


@pytest.mark.parametrize(("step", "expected"), [("- [x] Export", "D"), ("- [ ] Export", "?")])
def test_a_proposal_after_a_turn_without_edits_blocks_unless_the_task_is_done(home, step, expected):
    session = Session(home).prompt("Add an export").report("Export", step)
    session.write_transcript(*dated(rows_of("claude", "whole-turn")[:1], time.time() - 1))
    assert outline(session.stop("It is in. Want me to also add a test?").home.board()) == expected


@pytest.mark.parametrize(("rows", "expected"), [(slice(None), "?"), (slice(2), "W")])
def test_a_refusal_that_outruns_our_hook_undoes_only_its_own_prompt(home, rows, expected):
    session, now = Session(home), time.time()
    refusal = {"type": "system", "subtype": "informational"}
    refusal["content"] = "UserPromptSubmit operation blocked by hook: No secrets"
    session.write_transcript(*dated(rows_of("claude", "whole-turn")[rows], now - 60))
    session.write_transcript(*dated([refusal], now - 0.05))
    session.prompt()
    assert outline(home.board()) == expected
