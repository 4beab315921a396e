"""The clock jumps, or the time zone changes, in the middle of a session."""

import time

import pytest

from agent_board.board.core.times import DAY, HOUR
from agent_board.hooks.recording.recorder import record
from tests.support.drive import Session, board_at, journal, titles
from tests.support.installed import outline

START = 1_800_000_000
QUESTION = [{"text": "make deploy", "note": "", "options": []}]


def plan(text, status):
    return {"kind": "plan", "steps": [{"status": status, "text": text}]}


def story():
    """Events, each with the cards and open rows that follow it."""
    return [
        ({"kind": "prompt", "text": "Fix the login bug"}, "W"),
        (plan("Find it", "doing"), "W"),
        ({"kind": "ask", "request": "permission", "questions": QUESTION}, "?"),
        ({"kind": "tool"}, "W"),
        ({"kind": "turn_end", "text": "Which database should I use?"}, "?"),
        ({"kind": "prompt", "text": "SQLite"}, "W"),
        (plan("Find it", "done"), "W"),
        ({"kind": "turn_end", "text": "Fixed."}, ""),
        ({"kind": "prompt", "text": "Write the changelog"}, "W"),
        (plan("Draft it", "done"), "W"),
        ({"kind": "turn_end", "text": "Written."}, ""),
        ({"kind": "end"}, ""),
    ]


def record_at(home, now, event, session="s"):
    record(home.paths, "codex", {"session": session, "cwd": "/app", **event}, clock=lambda: now)


@pytest.mark.parametrize("jump", [-400 * DAY, -HOUR, HOUR, 400 * DAY])
@pytest.mark.parametrize("jump_at", range(1, len(story())))
def test_a_jump_between_any_two_events_changes_no_card_and_loses_no_work(home, jump, jump_at):
    for index, (event, expected) in enumerate(story()):
        now = START + index + jump * (index >= jump_at)
        record_at(home, now, event)
        assert outline(board_at(home, now)).strip("D-") == expected
    tasks = ["Fix the login bug", "Write the changelog"]
    assert sorted(journal(home)) == [f"app · {tasks[0]} · Find it", f"app · {tasks[1]} · Draft it"]
    windows = [board_at(home, at + 60, days=2)["finished"] for at in (START, START + jump)]
    assert {title for finished in windows for title in titles(finished)} == set(tasks)


def test_a_time_from_before_a_jump_back_is_marked_as_unsure(home):
    record_at(home, START, {"kind": "prompt", "text": "Fix the login bug"})
    (row,) = board_at(home, START - HOUR)["working"]
    assert (row["isUnsure"], row["age"]) == (True, "Future time · age unknown")


def test_a_tidy_under_a_clock_that_was_years_ahead_loses_nothing(home):
    for event, _ in story()[:8]:
        record_at(home, START, event)
    record_at(home, START + 4000 * DAY, {"kind": "prompt", "text": "Other work"}, "other")
    assert "Fix the login bug" not in home.progress.read_text()
    board = board_at(home, START + 60, days=1)
    assert titles(board["finished"]) == ["Fix the login bug"]
    assert board["doneToday"] == ["app · Fix the login bug: Find it"]


# 26 hours apart, so that their dates always differ.
@pytest.mark.parametrize(("before", "after"), [("EAST-14", "WEST+12"), ("WEST+12", "EAST-14")])
def test_work_finished_in_another_time_zone_is_listed_once(home, before, after):
    home.env["TZ"] = before
    session = Session(home).prompt().report("Ship it", "- [x] Build", "- [ ] Upload")
    home.call("add", "Pack")
    home.call("tick", "Pack")
    home.env["TZ"] = after
    session.report("Ship it", "- [x] Build", "- [x] Upload").stop().end()
    home.call("--tidy")

    board = home.board("--days")
    assert sorted(titles(board["doneRecently"])) == ["Pack", "Ship it"]
    assert titles(board["finished"]).count("Ship it") == 1
    assert len(journal(home)) == len(set(journal(home))) == 3
    later = board_at(home, time.time() + 2 * DAY, days=7)
    assert sorted(titles(later["finished"])) == ["Pack", "Ship it"]
