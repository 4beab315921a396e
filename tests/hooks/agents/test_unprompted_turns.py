"""Turns that Claude Code or Codex begins or ends by itself, in the shapes of real runs."""

import json
import os
import time
from datetime import UTC, datetime

import pytest

from agent_board.board.store.items import read_answer
from agent_board.board.store.sidecars import read_sessions
from tests.support.board import items
from tests.support.drive import Session, titles
from tests.support.installed import outline

TITLE = "Fix the login bug"
QUESTION = "Which database should I use?"
IN_TERMINAL = {"CLAUDE_PID": str(os.getpid()), "CLAUDE_CODE_SESSION_ATTENDED": "1"}


def row(kind, **fields):
    return {"type": kind, "timestamp": datetime.now(UTC).isoformat(), **fields}


def stop_with_timer(session, prompt):
    session.stop(QUESTION, background_tasks=[], session_crons=[{"id": "f5", "prompt": prompt}])


def write_status(session, **fields):
    path = session.home.path / f".claude/sessions/{os.getpid()}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"sessionId": session.id, **fields}))


def expect_the_question_to_stand(home):
    (card,) = home.board()["needs"]
    assert (card["text"], card["task"]) == (QUESTION, TITLE)
    assert read_sessions(home.paths)[0][0]["prompt"] == TITLE


@pytest.fixture
def session(home):
    return Session(home, env=IN_TERMINAL).prompt(TITLE)


def test_a_timers_prompt_answers_no_question(home, session):
    prompt = "Check the deploy. " * 100
    stop_with_timer(session, f"{prompt[:1000]}… [+800 chars]")
    session.prompt(prompt).stop("The deploy is fine.")
    expect_the_question_to_stand(home)
    session.prompt("Use SQLite")
    assert outline(home.board()) == "W"


def test_a_timer_that_no_stop_listed_is_known_by_the_status_file(home, session):
    session.stop(QUESTION)
    ran_at = (time.time() + 3600) * 1000  # Still just now, however slowly the hook starts.
    write_status(session, promptedAt=ran_at - 1, cronRuns=[{"ranAt": ran_at}])
    session.prompt("Check the deploy").stop("The deploy is fine.")
    expect_the_question_to_stand(home)
    write_status(session, promptedAt=ran_at + 1, cronRuns=[{"ranAt": ran_at}])
    session.prompt("Use SQLite")
    assert outline(home.board()) == "W"


def test_a_timers_turn_that_only_the_transcript_shows_answers_no_question(home, session):
    session.stop(QUESTION)
    said = {"content": [{"type": "text", "text": "The deploy is fine."}], "stop_reason": "end_turn"}
    session.write_transcript(
        row("system", subtype="scheduled_task_fire", content="Running scheduled task"),
        row("user", isMeta=True, message={"content": "Check the deploy"}),
        row("assistant", message=said),
    )
    expect_the_question_to_stand(home)


@pytest.mark.parametrize("is_timer", [True, False])
def test_only_the_person_approves_a_gate(home, session, is_timer):
    items.post(home, "gate", driven=True)
    approval = "approve shop-7"
    stop_with_timer(session, approval if is_timer else "Check the deploy")
    session.prompt(approval)
    assert (read_answer(home.paths, items.KEY) is None) == is_timer


def test_going_on_after_a_usage_limit_is_no_prompt(home, session):
    session.fire("StopFailure", last_assistant_message="You've hit your limit · resets 4pm (UTC)")
    session.prompt("Your claude.ai usage limit has reset. Continue the task you were working on.")
    assert (outline(home.board()), titles(home.board()["working"])) == ("W", [TITLE])
    assert read_sessions(home.paths)[0][0]["prompt"] == TITLE


def test_a_permission_that_an_app_granted_before_the_hook_ran_is_no_card(home):
    env = {"CLAUDE_CODE_SESSION_ATTENDED": "0", "CLAUDE_CODE_ENTRYPOINT": "sdk-ts"}
    session = Session(home, env=IN_TERMINAL | env).prompt()
    write_status(session, status="busy", statusUpdatedAt=time.time() * 1000)
    session.fire("PermissionRequest", tool_name="ExitPlanMode", tool_input={})
    assert read_sessions(home.paths)[0][0]["requests"]
    assert outline(home.board()) == "W"


def test_a_prompt_that_an_old_codex_refused_is_no_api_error(home):
    def ending(message):
        return row("event_msg", payload={"type": "task_complete", "last_agent_message": message})

    session = Session(home, "codex").prompt(TITLE).stop(QUESTION)
    session.write_transcript(ending(QUESTION))
    session.prompt("Here is my password").write_transcript(ending(None))
    assert [card["text"] for card in home.board()["needs"]] == [QUESTION]
