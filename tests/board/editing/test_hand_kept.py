import time

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import DAY, date_before
from agent_board.board.editing.choosing import by_words
from agent_board.board.editing.hand_kept import tick
from tests.support.drive import Session, board_after, journal, titles


def test_add_puts_a_task_at_the_end_of_its_project(home):
    home.write_progress("## Home\n\n### First\n\n## Work\n")
    home.call(
        "add", "Paint <!-- the\nshed", "Sand", "Prime", "--project", "Home", "--due", "2099-03-14"
    )
    home.call("add", "Buy milk")
    assert home.progress.read_text() == (
        "## Home\n\n### First\n\n### Paint &lt;!-- the shed\n> due 2099-03-14\n- [ ] Sand\n"
        "- [ ] Prime\n\n## Work\n\n## project\n\n### Buy milk\n- [ ] Buy milk\n"
    )
    assert titles(home.board()["waiting"]) == ["First", "Paint <!-- the shed", "Buy milk"]
    assert "due 2099-03-14" in home.call().stdout


@pytest.mark.parametrize(
    "args", [[" "], ["x" * 2001], ["Task", "--due", "3/4"], ["Task", "--due", "2026-02-30"]]
)
def test_a_bad_task_is_refused(home, args):
    assert home.call("add", *args, check=False).returncode == 1
    assert not home.progress.exists()


def test_a_late_task_says_so(home):
    home.write_progress("### Taxes 截止：2020/4/31\n")
    assert "overdue since 2020-05-01" in home.call().stdout


def test_tick_changes_only_the_mark_and_dates_the_task_when_it_is_finished(home):
    home.write_progress("## Home\r\n### Shed\r\n*  [ ] Sand [it]  \r\n\t+ [?] Prime <!-- ask -->")
    home.call("tick", "sand")
    assert (
        home.progress.read_bytes()
        == b"## Home\r\n### Shed\r\n*  [x] Sand [it]  \r\n\t+ [?] Prime <!-- ask -->"
    )
    home.call("tick", "shed")
    board = home.board("--days", "1")
    today = board["generatedAt"][:10]
    assert home.progress.read_bytes().endswith(
        f"\t+ [x] Prime <!-- ask --> <!-- done {today} -->".encode()
    )
    assert [(row["title"], row["age"]) for row in board["doneRecently"]] == [("Shed", "today")]
    assert board["doneToday"] == ["Home · Shed: Sand [it], Prime"]
    assert board["finished"][0]["steps"] == [
        {"text": text, "date": today} for text in ("Sand [it]", "Prime")
    ]
    assert len(journal(home)) == 2
    assert board_after(home, 9 * DAY)["doneRecently"] == []


def test_a_task_with_no_steps_can_be_ticked(home):
    home.write_progress("### Call the bank")
    home.call("tick", "bank")
    assert titles(home.board()["doneRecently"]) == ["Call the bank"]


def test_words_that_match_nothing_or_several_tick_nothing(home):
    text = "### Shed\n- [ ] Paint\n### Fence\n- [ ] Paint\n"
    home.write_progress(text)
    assert "no open" in home.call("tick", "roof", check=False).stderr
    assert "matches 2" in home.call("tick", "paint", check=False).stderr
    assert home.progress.read_text() == text
    home.call("tick", "fence", "paint")
    assert titles(home.board()["doneRecently"]) == ["Fence"]


def test_a_task_ticked_in_an_editor_is_done_at_an_unknown_time_until_it_is_stamped(home):
    old = date_before(time.time(), 30)
    home.write_progress(f"### Shed\n- [x] Sand <!-- done {old} -->\n- [x] Prime\n")
    assert [row["age"] for row in board_after(home, 99 * DAY)["doneRecently"]] == ["Unknown time"]
    home.call("add", "Another")
    assert (
        f"- [x] Prime <!-- done {home.board()['generatedAt'][:10]} -->\n"
        in home.progress.read_text()
    )
    assert [row["age"] for row in home.board()["doneRecently"]] == ["today"]


def test_a_ticked_step_of_a_task_with_no_project_is_in_history_once_and_only_when_finished(home):
    home.write_progress(f"### Clean {home.path}/tmp\n- [ ] Sort\n- [ ] Delete\n")
    home.call("tick", "sort")
    assert home.board("--days")["finished"] == []
    home.call("tick", "delete")
    board = home.board("--days")
    assert titles(board["finished"]) == ["Clean ~/tmp"]
    assert board["doneToday"] == ["(uncategorized) · Clean ~/tmp: Sort, Delete"]


def test_a_project_tells_like_tasks_apart_and_of_twin_steps_the_first_is_ticked(home):
    task = "### Update\n- [ ] Test\n- [ ] Test\n"
    home.write_progress(f"## One\n{task}## Two\n{task}")
    home.call("tick", "test", "--project", "two")
    assert home.progress.read_text() == f"## One\n{task}## Two\n{task.replace('[ ]', '[x]', 1)}"


@pytest.mark.parametrize("locked", ["progress.md", "progress-journal"])
def test_a_tick_that_fails_on_a_read_only_file_changes_nothing(home, monkeypatch, locked):
    home.write_progress("### Shed\n- [ ] Sand\n- [ ] Prime\n")
    home.call("tick", "sand")
    before = home.files()
    monkeypatch.setattr("os.access", lambda path, _: locked not in path)  # Root may write to any.
    with pytest.raises(BoardError, match="read-only"):
        tick(home.paths, by_words("prime"), time.time())
    assert home.files() == before


@pytest.mark.parametrize(
    "args",
    [
        ["Shed", "- [x] Sand — twice\n* [ ] Prime\n\n3. Paint"],
        ["Shed", "[x] Sand — twice", "☐ Prime", "- Paint"],
        ["### Shed\n- [x] Sand — twice\n- [ ] Prime\nPaint"],
        ["# Shed\n\n- [x] Sand — twice\n- [ ] Prime\nPaint"],
    ],
)
def test_a_pasted_checklist_becomes_steps(home, args):
    assert "“Shed”" in home.call("add", *args).stdout
    assert home.progress.read_text().endswith(
        "### Shed\n- [x] Sand — twice\n- [ ] Prime\n- [ ] Paint\n"
    )


def test_a_project_is_one_in_any_case(home):
    home.write_progress("## Garden\n### Shed\n\n## garden\n### Fence\n")
    home.call("add", "Gate", "--project", "GARDEN")
    session = Session(home).report("Pond", "- [x] Dig", project="gARDEN")
    session.report("Pond", "- [x] Dig", "- [x] Fill")
    board = home.board("--days")
    assert {row["project"] for row in board["waiting"] + board["finished"]} == {"Garden"}
    assert home.progress.read_text().count("\n## ") == 1


def test_the_due_field_wins_over_a_date_in_the_title_or_a_note(home):
    home.call("add", "Bill due 2020-01-01", "--note", "Was due 2020-02-02", "--due", "2099-03-14")
    printed = home.call().stdout
    assert ("due 2099-03-14" in printed, "overdue" in printed) == (True, False)


def test_what_is_due_comes_before_idle_sessions_and_notes_are_shown(home):
    Session(home).prompt().report("Idle", "- [ ] Wait", context="For the launch").stop()
    home.call("add", "Taxes", "File — on paper", "--note", "Context: Form 7", "--due", "2020-01-01")
    printed = home.call().stdout
    assert printed.index("Taxes") < printed.index("Idle")
    assert "File — on paper  Form 7" in printed
    assert "For the launch" in printed
