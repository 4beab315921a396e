"""History lists what finished, once, and on the day that it finished."""

import asyncio
import os
import time

import pytest

from agent_board.board.core.times import DAY, date_before
from agent_board.board.editing.tidy import tidy
from agent_board.hooks.recording.recorder import record
from tests.support.board.editing import edit
from tests.support.board.live import board_on
from tests.support.drive import Session, board_after, journal, titles


def day(ago):
    return date_before(time.time(), ago)


def finished(home):
    return [
        (task["title"], task["finishedDate"]) for task in home.board("--days", "90")["finished"]
    ]


def saved(home, ago):
    os.utime(home.progress, (time.time() - ago * DAY,) * 2)


def as_released(home):
    """That version kept nothing but the journal's lines."""
    for path in (home.paths.hand_kept_names, home.paths.sightings):
        os.remove(path)


@pytest.fixture
def shed(home):
    home.call("add", "Piant the shed", "Sand", "Prime", "Paint", "--project", "Garden")
    home.call("tick", "sand")
    return home


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(("old", "new"), [("Piant", "Paint"), ("## Garden", "## Yard")])
def test_a_task_renamed_in_an_editor_is_listed_once_it_is_finished(shed, old, new, released):
    if released:
        as_released(shed)
    edit(shed, old, new)
    name = "Garden · Piant the shed".replace(old.removeprefix("## "), new.removeprefix("## "))
    assert (finished(shed), shed.board()["doneToday"]) == ([], [f"{name}: Sand"])
    shed.call("tick", "shed")
    for _ in range(2):
        board = shed.board("--days")
        (task,) = board["finished"]
        assert [step["date"] for step in task["steps"]] == [day(0)] * 3
        assert f"{task['project']} · {task['title']}" == name
        tidy(shed.paths, time.time() + 9 * DAY, hand_kept=True)


def test_a_finished_task_whose_every_word_is_changed_counts_once(home):
    home.call("add", "By mlik")
    home.call("tick", "mlik")
    home.write_progress(home.progress.read_text().replace("By mlik", "Buy milk"))
    assert finished(home) == [("Buy milk", day(0))]


@pytest.mark.parametrize("is_finished", [False, True])
def test_a_task_deleted_in_an_editor_leaves_history(shed, is_finished):
    if is_finished:
        shed.call("tick", "shed")
    shed.write_progress("")
    assert finished(shed) == []


def test_a_released_versions_task_leaves_history_too_once_this_one_has_seen_it(shed):
    as_released(shed)
    shed.call("add", "Another")
    shed.write_progress("")
    assert finished(shed) == []


def test_another_tasks_like_step_does_not_take_a_journal_line(home):
    home.write_progress(f"## Work\n### Release 3\n- [x] Test <!-- done {day(5)} -->\n- [ ] Ship\n")
    home.call("add", "Release 2", "Test", "--project", "Work")
    home.call("tick", "release 2")
    tidy(home.paths, time.time() + 9 * DAY, hand_kept=True)
    home.call("add", "Release 2", "Test", "--project", "Work")
    assert home.board()["doneToday"] == ["Work · Release 2: Test"]
    assert finished(home) == [("Release 2", day(0))]


def test_a_step_unticked_in_an_editor_is_not_done_today(shed):
    shed.call("tick", "prime")
    edit(shed, "[x] Sand", "[ ] Sand")
    assert shed.board()["doneToday"] == ["Garden · Piant the shed: Prime"]


def test_a_retitled_session_that_was_never_heard_to_end_counts_once(home):
    for event in ({"kind": "prompt", "text": "Fix the login"}, {"kind": "turn_end", "text": "Ok."}):
        event |= {"session": "s", "cwd": str(home.project)}
        record(home.paths, "codex", event, clock=lambda: time.time() - 9 * DAY)
    edit(home, "### Fix the login", "### Mend signing in")
    home.call("--tidy")
    assert (len(journal(home)), finished(home)) == (1, [("Mend signing in", day(9))])


@pytest.mark.parametrize("next_write", ["none", "hook", "add"])
def test_a_tick_in_an_editor_is_dated_by_the_save(shed, next_write):
    shed.write_progress(shed.progress.read_text().replace("[ ]", "[x]"))
    saved(shed, 3)
    if next_write == "hook":
        Session(shed).prompt()
    elif next_write == "add":
        shed.call("add", "Another")
    assert finished(shed) == [("Piant the shed", day(3))]
    shed.call("--tidy")
    assert f"- [x] Paint <!-- done {day(3)} -->\n" in shed.progress.read_text()


def test_a_task_that_was_never_seen_open_is_dated_by_the_save_too(home):
    home.write_progress("### Shed\n- [x] Sand\n")
    saved(home, 4)
    Session(home).prompt()
    assert f"- [x] Sand <!-- done {day(4)} -->\n" in home.progress.read_text()


@pytest.mark.parametrize("seen_by", ["hook", "view", "command", "text", "status"])
def test_a_task_ticked_again_gets_a_new_day(home, seen_by):
    home.write_progress(f"### Water\n- [ ] Ferns\n- [x] Palms <!-- done {day(20)} -->\n")
    if seen_by == "hook":
        Session(home).prompt()
    elif seen_by == "view":
        asyncio.run(board_on(home).refresh())
    elif seen_by in ("text", "status"):
        home.call(*["--status"] * (seen_by == "status"))
    if seen_by == "command":
        home.call("tick", "ferns")
    else:
        edit(home, "[ ]", "[x]")
    assert (titles(home.board()["doneRecently"]), finished(home)) == (
        ["Water"],
        [("Water", day(0))],
    )
    home.call("--tidy")
    assert f"- [x] Palms <!-- done {day(0)} -->\n" in home.progress.read_text()


@pytest.mark.parametrize("hours", range(6 * 24, 8 * 24 + 1, 12))
def test_done_and_seven_days_of_history_agree(home, hours):
    home.call("add", "By hand")
    home.call("tick", "hand")
    Session(home).report("By an agent", "- [x] All").end()
    board = board_after(home, hours * 3600, days=7)
    assert sorted(titles(board["doneRecently"])) == sorted(titles(board["finished"]))
