"""Tidying moves old work to the archive, and neither it nor a report minds being killed."""

import subprocess
import time
from pathlib import Path

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import DAY, date_before, utc_text
from agent_board.board.editing.filed import archive
from agent_board.board.editing.tidy import tidy
from agent_board.board.model.rows import mark_id
from agent_board.board.store.marks import change_marks, read_marks
from agent_board.hooks.recording.recorder import record
from tests.support.board.editing import archives, edit, listed, rows
from tests.support.drive import Session, journal, titles


def past_session(home, name, days, *events):
    for event in ({"kind": "prompt", "text": f"Work on {name}"}, *events):
        origin = {"session": name, "cwd": str(home.project)}
        record(home.paths, "codex", {**origin, **event}, clock=lambda: time.time() - days * DAY)


def plan(*statuses):
    return {
        "kind": "plan",
        "steps": [{"status": status, "text": f"Step {n}"} for n, status in enumerate(statuses)],
    }


@pytest.fixture
def aged(home):
    stop, end = {"kind": "turn_end", "text": "Done."}, {"kind": "end"}
    past_session(home, "finished", 9, plan("done", "done"), stop, end)
    past_session(home, "abandoned", 9, plan("done", "todo"), stop, end)
    past_session(home, "silent", 9, stop)
    past_session(home, "asking", 2.5, plan("waiting"), stop, end)
    past_session(home, "recent", 6, plan("done"), stop, end)
    twin = f"### Water plants\n- [x] Ferns <!-- done {date_before(time.time(), 20)} -->\n\n"
    marker = f"session=f1 agent=aider state=done updated={utc_text(time.time() - 40 * DAY)}"
    foreign = f"<!-- auto {marker} -->\n### Theirs\n<!-- /auto session=f1 -->"
    noted = home.progress.read_text().replace(
        "### Work on finished\n", "### Work on finished\nMy note\n"
    )
    home.write_progress(f"{noted}\n## Home\n\n{twin * 2}Loose prose\n\n{foreign}\n")
    return home


def test_old_work_moves_to_the_archive_and_history_does_not_change(aged):
    before = aged.board("--days", "90")
    assert "6" in aged.call("--tidy").stdout
    after = aged.board("--days", "90")
    assert titles(after["finished"]) == [
        "Work on recent",
        "Work on finished",
        "Work on silent",
        "Water plants",
        "Water plants",
        "Theirs",
    ]
    assert after["finished"] == before["finished"]
    assert (after["stopped"], after["needs"]) == ([], before["needs"])
    left = aged.progress.read_text()
    assert [line for line in left.splitlines() if line.startswith("###")] == [
        "### Work on asking",
        "### Work on recent",
    ]
    assert "Loose prose" in archives(aged)
    assert (archives(aged).count("My note"), archives(aged).count("Water plants")) == (1, 2)
    assert len(list(Path(aged.paths.sessions).glob("*.json"))) == 2
    assert "project · Work on silent · Work on silent" in journal(aged)


def test_a_writer_tidies_once_a_day_and_leaves_hand_kept_tasks(aged):
    stale = aged.progress.read_text()
    Session(aged).prompt()
    assert "Work on finished" not in aged.progress.read_text()
    assert aged.progress.read_text().count("Water plants") == 2
    aged.write_progress(stale)  # An editor that had it open saves.
    Session(aged, session_id="later").prompt()
    assert "Work on finished" in aged.progress.read_text()
    assert titles(aged.board("--days", "90")["finished"]).count("Work on finished") == 1
    aged.call("--tidy")
    assert archives(aged).count("### Work on finished") == 1


def test_one_task_can_be_archived_early_but_not_an_open_one(aged):
    archive(aged.paths, "codex.recent#1", time.time())
    assert aged.board()["doneRecently"] == []
    assert "Work on recent" in titles(aged.board("--days")["finished"])
    with pytest.raises(BoardError):
        archive(aged.paths, "codex.asking#1", time.time())


def test_a_killed_sessions_whole_request_is_deleted(home):
    ask = {
        "kind": "ask",
        "request": "permission",
        "questions": [{"text": "x", "note": "", "options": []}],
        "detail": {},
    }
    with subprocess.Popen(["sleep", "60"]) as agent:
        past_session(home, "killed", 1, {**ask, "pid": agent.pid})
        agent.kill()
    past_session(home, "asking", 3, ask)
    home.call("--tidy")
    assert len(list(Path(home.paths.requests).iterdir())) == 1


def outcomes_of_each_kill(killer, home, args, stdin, outcome):
    """Kill the command at each change in turn, then run it again whole."""
    for _ in killer.at_each_change(home, *args, stdin=stdin):
        assert home.board()["notices"] == []
        home.call(*args, stdin=stdin)
        yield outcome()


def test_a_kill_at_any_point_of_a_tidy_loses_and_doubles_nothing(aged, killer):
    def outcome():
        sidecars = sorted(path.name for path in Path(aged.paths.sessions).glob("*.json"))
        return aged.progress.read_text(), archives(aged), journal(aged), sidecars

    *killed, whole = outcomes_of_each_kill(killer, aged, ["--tidy"], "", outcome)
    for found in killed:
        assert found == whole


def test_a_kill_at_any_point_of_a_report_loses_and_doubles_nothing(home, killer):
    Session(home, "codex", "s").report("Ship it", "- [ ] a", "- [ ] b", "- [ ] c")
    report = {"title": "Ship it", "steps": ["- [x] a", "- [x] b", "- [ ] c"]}

    def outcome():
        return journal(home), home.progress.read_text().count("- [x]")

    for found in outcomes_of_each_kill(
        killer, home, ["--codex-report", "--session", "s"], report, outcome
    ):
        assert found == (["project · Ship it · a", "project · Ship it · b"], 2)


def test_like_tasks_of_different_projects_are_each_archived(home):
    task = f"### Update\n- [x] All <!-- done {date_before(time.time(), 9)} -->\n"
    for heading in ("", "## One\n", "## Two\n"):
        home.write_progress(heading + task)
        home.call("--tidy")
    projects = [task["project"] for task in home.board("--days", "30")["finished"]]
    assert projects == ["(uncategorized)", "One", "Two"]
    assert archives(home).count("### Update") == 3


def test_a_kill_at_any_point_of_a_tick_journals_it_once_and_only_if_it_was_ticked(home, killer):
    home.write_progress("### Shed\n- [x] Sand\n- [ ] Sand\n- [ ] Prime\n")
    home.call("--tidy")
    for _ in killer.at_each_change(home, "tick", "sand"):
        ticks = home.progress.read_text().count("[x]") - 1
        assert len(journal(home)) <= ticks
        Session(home).prompt()
        assert len(journal(home)) == ticks
    assert ticks == 1


def archive_first(home, title):
    key = next(row.key for row in rows(home) if row.title == title)
    archive(home.paths, key, time.time())


def test_identical_tasks_archived_one_at_a_time_are_each_kept(home):
    for count in (1, 2):
        home.call("add", "Water plants")
        home.call("tick", "water")
        assert len(home.board("--days")["finished"]) == count
        archive_first(home, "Water plants")
        assert archives(home).count("### Water plants") == len(journal(home)) == count
        assert len(home.board("--days")["finished"]) == count


def test_a_sessions_identical_tasks_are_each_kept(home):
    start = int(time.time())
    for at in (start + 0.25, start + 0.5):
        event = {"kind": "report", "session": "s", "title": "Back up", "state": "done"}
        record(home.paths, "cron", event, clock=lambda at=at: at)
        archive_first(home, "Back up")
    assert archives(home).count("### Back up") == 2


def test_a_task_that_a_stale_save_brings_back_is_archived_once(home, killer):
    task = f"### Water plants\n- [x] Ferns <!-- done {date_before(time.time(), 9)} -->\n"
    home.write_progress(task)
    for _ in killer.at_each_change(home, "--tidy"):
        assert len(home.board("--days", "30")["finished"]) == 1
        home.call("add", "Another")
        home.write_progress(task)
        home.call("--tidy")
        assert (archives(home) + home.progress.read_text()).count("### Water plants") == 1


def test_twins_are_each_archived_once_whatever_an_editor_saves(home):
    saved = f"### Water plants\n- [x] Ferns <!-- done {date_before(time.time(), 1)} -->\n" * 2
    for _ in range(2):
        home.write_progress(saved)
        archive_first(home, "Water plants")
        home.call("add", "Another")
        archive_first(home, "Water plants")
        assert archives(home).count("### Water plants") == 2


def test_a_tasks_notes_and_prose_go_with_it_as_far_as_a_rule(home):
    trailing = "\nWent well.\n\n#### Costs\n```\n12\n\n```\n> Again in May\n- paint\n"
    footer = "\n---\nAbout this file\n"
    home.write_progress(f"### Before\n- [ ] a\n\n### Shed\n- [x] Sand\n{trailing}{footer}")
    archive_first(home, "Shed")
    assert home.progress.read_text() == f"### Before\n- [ ] a\n{footer}"
    assert archives(home).endswith(f"-->\n{trailing}")


def test_another_programs_block_stays_while_it_holds_a_hand_kept_task(aged):
    edit(aged, "<!-- /auto session=f1", "### Mine\n- [ ] Open\n<!-- /auto session=f1")
    aged.call("--tidy")
    assert "### Theirs\n### Mine" in aged.progress.read_text()


def test_archiving_a_sessions_current_task_leaves_its_earlier_one_finished(home):
    session = Session(home).prompt().report("First", "- [x] a").report("Second", "- [x] b").stop()
    archive_first(home, "Second")
    session.fire("PostToolUse", tool_name="Bash", tool_input={"command": "ls"})
    board = home.board()
    assert (titles(board["doneRecently"]), board["working"]) == (["First"], [])
    session.prompt("Something else now")
    assert listed(home) == [("claude", "First", 1, 1), ("claude", "Something else now", 0, 0)]
    assert titles(home.board("--days")["finished"]) == ["First", "Second"]
    assert "First" not in archives(home)


def test_a_tidy_that_cannot_write_the_progress_file_writes_nothing_else(aged, monkeypatch):
    before = journal(aged), archives(aged)
    monkeypatch.setattr("os.access", lambda *_: False)  # Root may write to any file.
    with pytest.raises(BoardError, match="read-only"):
        tidy(aged.paths, time.time())
    assert (journal(aged), archives(aged)) == before


def test_an_automatic_tidy_that_fails_does_not_fail_the_write(aged):
    month = date_before(time.time(), 9)[:7]
    (aged.progress.parent / f"progress-archive-{month}.md").write_bytes(b"\xff")
    aged.call("add", "New task")
    assert "not UTF-8" in aged.call("--tidy", check=False).stderr
    assert "Work on finished" in aged.progress.read_text()


def test_marks_last_as_long_as_their_task(aged):
    kept, spent = (mark_id(f"codex.{name}#1", "a card") for name in ("asking", "gone"))
    change_marks(aged.paths, add=[kept, spent])
    aged.call("--tidy")
    assert read_marks(aged.paths) == {kept}
