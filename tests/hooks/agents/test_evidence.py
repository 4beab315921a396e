"""What hooks miss is read from the agents' own files."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from agent_board.board.core.times import HOUR
from agent_board.hooks.agents.shared.transcripts import rows_with
from tests.support.drive import Session, board_after, titles
from tests.support.installed import DATA, capture, outline


def now_text(offset=0):
    return datetime.fromtimestamp(time.time() + 0.001 + offset, UTC).isoformat()


def sample(agent, name, offset=0):
    """A real transcript's rows, as if just written."""
    lines = (DATA / "transcripts" / agent / f"{name}.jsonl").read_text().splitlines()
    return [{**json.loads(line), "timestamp": now_text(offset)} for line in lines]


@pytest.fixture
def claude_session(home):
    """Unattended, like a teammate, so that no hook waits for an answer."""
    env = {"CLAUDE_CODE_SESSION_ATTENDED": "0", "CLAUDE_CODE_ENTRYPOINT": "cli"}
    return Session(home, env={"CLAUDE_PID": str(os.getpid()), **env}).prompt()


def write_status(session, status, **fields):
    real = next(row for row in capture("claude", "session-status-file") if row["status"] == status)
    changes = {"sessionId": session.id, "statusUpdatedAt": time.time() * 1000, **fields}
    path = session.home.path / f".claude/sessions/{os.getpid()}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({**real, **changes}))
    return path


def test_claudes_status_takes_the_card_away_once_the_terminal_approves(home, claude_session):
    write_status(claude_session, "busy")
    claude_session.ask()
    assert outline(home.board()) == "?"
    write_status(claude_session, "waiting")
    assert outline(board_after(home, 10)) == "?"
    write_status(claude_session, "busy")
    assert outline(board_after(home, 2 * HOUR)) == "W"


def test_claudes_status_shows_an_interrupt_and_a_dialog_that_no_hook_reported(home, claude_session):
    for waiting_for, expected in (("dialog open", "W"), ("sandbox request", "?")):
        write_status(claude_session, "waiting", waitingFor=waiting_for)
        assert outline(board_after(home, 10)) == expected
    write_status(claude_session, "idle")
    assert outline(home.board()) == "w"


def test_the_status_of_another_session_or_in_another_format_is_ignored(home, claude_session):
    claude_session.ask()
    path = write_status(claude_session, "busy", sessionId="after-clear")
    assert outline(home.board()) == "?"
    for content in ("{", "[]", json.dumps({"sessionId": claude_session.id, "status": 3})):
        path.write_text(content)
        assert outline(home.board()) == "?"


def test_claudes_stand_in_name_is_no_title_but_a_real_name_is(home, claude_session):
    write_status(claude_session, "busy")
    claude_session.stop()
    assert titles(home.board()["waiting"]) == ["Fix the login bug"]
    write_status(claude_session, "idle", name="Login repair", nameSource="user")
    claude_session.prompt()
    assert titles(home.board()["working"]) == ["Login repair"]


@pytest.mark.parametrize(
    ("agent", "name", "reason"),
    [
        ("claude", "api-error", "Rate limit reached"),
        ("codex", "api-error", "The model does not exist"),
        ("codex", "usage-limit", "usage limit"),
    ],
)
def test_an_api_error_in_the_transcript_is_a_stuck_card_until_the_next_prompt(
    home, agent, name, reason
):
    session = Session(home, agent).prompt()
    session.write_transcript(*sample(agent, name))
    session.end()
    (card,) = home.board()["needs"]
    assert card["kind"] == "stuck"
    assert reason in card["note"]
    assert "{" not in card["note"]
    session.prompt("Try again")
    assert outline(home.board()) == "W"


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_an_interrupt_in_the_transcript_ends_the_turn_and_its_dialog(home, agent):
    session = Session(home, agent).prompt().ask()
    session.write_transcript(*sample(agent, "interrupt"))
    assert outline(home.board()) == "w"


def test_codex_raises_no_card_when_its_automatic_reviewer_decides(home):
    session = Session(home, "codex").prompt()
    for reviewer, expected in (("auto_review", "W"), ("user", "?")):
        session.write_transcript(
            {
                "timestamp": now_text(),
                "type": "turn_context",
                "payload": {"approvals_reviewer": reviewer},
            }
        )
        session.ask()
        assert outline(home.board()) == expected


def test_a_codex_card_goes_once_every_call_has_its_output(home):
    def item(kind, call_id):
        return {
            "timestamp": now_text(),
            "type": "response_item",
            "payload": {"type": kind, "call_id": call_id, "output": ""},
        }

    session = Session(home, "codex").prompt()
    session.write_transcript(item("function_call", "free"), item("function_call", "asking"))
    session.ask()
    session.write_transcript(item("function_call_output", "free"))
    assert outline(home.board()) == "?"
    session.write_transcript(item("function_call_output", "asking"))
    assert outline(home.board()) == "W"
    session.write_transcript(item("function_call", "later"))
    assert outline(home.board()) == "W"


def numbered_rows(count, width=100):
    return "".join(f'{{"n":{n},"text":"{"x" * width}"}}\n' for n in range(count))


@pytest.mark.parametrize("width", [0, 100, 32_750, 200_000])
def test_every_whole_row_is_read_once_newest_first(tmp_path, width):
    (path := tmp_path / "rows").write_text(numbered_rows(40, width) + '{"n":40,"text":"ha')
    assert [row["n"] for row in rows_with(path, b'"n"', within=10**8)] == list(range(39, -1, -1))


@pytest.mark.parametrize(("change", "rest"), [("cut", 10), ("emptied", 0), ("replaced", 4000)])
def test_a_transcript_can_change_in_the_middle_of_a_read(tmp_path, change, rest):
    (path := tmp_path / "rows").write_text(numbered_rows(5000))
    rows = rows_with(path, b'"n"')
    assert next(rows)["n"] == 4999
    if change == "replaced":
        (tmp_path / "new").write_text(numbered_rows(3))
        (tmp_path / "new").replace(path)
    else:
        os.truncate(path, len(numbered_rows(rest)) + 20 * bool(rest))
    assert [row["n"] for row in rows if row["n"] < 4000] == list(range(rest - 1, -1, -1))


@pytest.mark.usefixtures("own_processes")
def test_json_is_right_while_a_transcript_keeps_shrinking(home):
    session = Session(home).prompt().ask()
    session.write_transcript(*sample("claude", "interrupt"))
    size, filler = session.transcript.stat().st_size, numbered_rows(8000).encode()
    with ThreadPoolExecutor(1) as pool, session.transcript.open("ab", buffering=0) as file:
        readings = pool.submit(lambda: {outline(home.board()) for _ in range(12)})
        while not readings.done():
            file.write(filler)
            file.truncate(size)
    assert readings.result() == {"w"}
