"""What becomes of a session's row as time passes with no further event."""

import subprocess

import pytest

from agent_board.board.core.times import DAY, HOUR, MINUTE
from tests.support.drive import Session, board_after
from tests.support.installed import outline

# What follows a first prompt, and the board after each delay.
RULES = {
    "a silent turn stops working after 30 minutes and is over after 12 hours": (
        lambda s: s,
        {29 * MINUTE: "W", 31 * MINUTE: "w", 11 * HOUR: "w", 13 * HOUR: "S"},
    ),
    "a turn that ended is done once the session is over, and for 7 days": (
        lambda s: s.stop(),
        {HOUR: "w", 13 * HOUR: "D", 5.9 * DAY: "D", 7.1 * DAY: "-"},
    ),
    "a question that nobody answered leaves its task stopped, not done": (
        lambda s: s.stop("Which port should I use?").end(),
        {2.9 * DAY: "?", 4 * DAY: "S"},
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_time_alone_changes_the_board(home, rule):
    events, expected = RULES[rule]
    events(Session(home).prompt())
    assert {delay: outline(board_after(home, delay)) for delay in expected} == expected


def test_a_live_process_keeps_a_session_open_and_a_dead_one_ends_it_at_once(home):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as agent:
        Session(home, env={"CLAUDE_PID": str(agent.pid)}).prompt().ask()
        assert outline(board_after(home, 5 * DAY)) == "?"
    assert outline(home.board()) == "S"


@pytest.mark.parametrize("ending", ["question", "error"])
def test_a_card_outlives_a_closed_terminal_by_3_days_but_not_a_deliberate_exit(home, ending):
    for session_id, reason in (
        ("closed", "other"),
        ("left", "prompt_input_exit"),
        ("cleared", "clear"),
    ):
        session = Session(home, session_id=session_id).prompt(f"Work on {session_id}")
        if ending == "question":
            session.stop("Which port should I use?")
        else:
            session.fire("StopFailure", error="rate_limit")
        session.end(reason)
    assert [card["task"] for card in board_after(home, 2.9 * DAY)["needs"]] == ["Work on closed"]
    assert board_after(home, 3.1 * DAY)["needs"] == []
