"""Unticking, editing, removing and restoring tasks, and undoing each."""

import shutil
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import DAY, date_before
from agent_board.board.editing import filed, hand_kept
from agent_board.board.editing.choosing import by_words
from agent_board.board.editing.tidy import tidy
from agent_board.board.editing.undoing import undo
from agent_board.board.markdown.progress import Progress
from agent_board.board.markdown.task_fields import edited_lines, fields_of
from agent_board.board.store.sidecars import Sidecar
from agent_board.board.store.task_changes import read_changes
from tests.support.board.editing import archives, edit, listed, rows
from tests.support.board.live import Recorded
from tests.support.drive import Session, board_after, journal, titles
from tests.support.faults.killing import MAIN

ARCHIVE = "tests.support.board.archiving:main"
OLD = date_before(time.time(), 20)
BOARD = f"""## Garden

### Shed <!-- mine -->
> Context: Before the rain
> due 2099-03-14
*  [x] Sand — twice
   It took ages.
*  [ ] Prime <!-- ask Ann -->

### Fence
- [x] Dig
- [x] Build <!-- done {OLD} -->

## Work

### Report
- [ ] Report
"""
COMMANDS = [
    ["add", "Gate", "--project", "garden"],
    ["tick", "shed"],
    ["untick", "sand"],
    ["untick", "fence"],
    ["edit", "shed", "--title", "Hut", "--due", "", "--note", "Soon", "--add-step", "Paint"],
    ["edit", "prime", "--text", "Undercoat"],
    ["edit", "fence", "--move-to", "work"],
    ["remove", "shed"],
    ["remove", "report"],
    ["remove", "sand"],
]


@pytest.fixture
def garden(home):
    home.write_progress(BOARD)
    return home


def text_of(home):
    return home.progress.read_bytes().decode()


def refusal(home, *args):
    done = home.call(*args, check=False)
    assert done.returncode == 1
    return done.stderr


def archive(home, title):
    key = next(row.key for row in rows(home) if row.title == title)
    return filed.archive(home.paths, key, time.time())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_undo_gives_back_the_very_file(home, command, newline):
    home.write_progress(before := BOARD.replace("\n", newline))
    home.call(*command)
    assert text_of(home) != before
    home.call("undo")
    assert (text_of(home), journal(home)) == (before, [])
    assert "nothing to undo" in refusal(home, "undo")


def test_the_only_task_moves_and_comes_back_without_a_trace(home):
    home.write_progress(before := "## Garden\n\n### Shed\n- [ ] Sand\n")
    home.call("edit", "shed", "--move-to", "Yard")
    assert text_of(home) == before.replace("Garden", "Yard")
    home.call("undo")
    assert text_of(home) == before


def test_undo_goes_back_through_several_changes_and_the_journal_follows(garden):
    steps = [["tick", "prime"], ["edit", "shed", "--title", "Hut"], ["untick", "prime"]]
    states = []
    for command in (*steps, ["tick", "hut"], ["remove", "hut"], ["restore", "hut"]):
        states.append((text_of(garden), journal(garden), garden.board("--days")["finished"]))
        garden.call(*command)
    shed, hut = ["Garden · Shed · Prime"], ["Garden · Hut · Prime"]
    assert [*(lines for _, lines, _ in states), journal(garden)] == [
        [],
        shed,
        hut,
        [],
        hut,
        [],
        hut,
    ]
    for state in reversed(states):
        garden.call("undo")
        assert (text_of(garden), journal(garden), garden.board("--days")["finished"]) == state


@pytest.mark.parametrize("command", [each for each in COMMANDS if each != ["remove", "shed"]])
def test_undo_keeps_what_an_editor_has_added_since(garden, command):
    garden.call(*command)
    edit(garden, "   It took ages.\n", "   It took ages.\n   Never again.\n")
    edit(garden, "] Dig\n", "] Dig\nWith a spade.\n")
    garden.call("undo")
    expected = BOARD.replace("ages.\n", "ages.\n   Never again.\n")
    assert text_of(garden) == expected.replace("Dig\n", "Dig\nWith a spade.\n")


def test_undo_is_refused_when_its_line_was_rewritten_and_the_next_one_goes_on(garden):
    garden.call("tick", "report")
    garden.call("edit", "prime", "--text", "Undercoat")
    edit(garden, "Undercoat", "Undercoat twice")
    before = text_of(garden)
    assert "has changed since" in refusal(garden, "undo")
    assert text_of(garden) == before
    garden.call("undo")
    assert text_of(garden) == BOARD.replace("Prime", "Undercoat twice")


def test_untick_takes_a_task_out_of_history_until_it_is_ticked_again(garden):
    assert garden.call("untick", "dig").stdout == "Unticked: Dig\n"
    assert "- [ ] Dig\n- [x] Build\n" in text_of(garden)
    assert garden.board("--days", "30")["finished"] == []
    garden.call("tick", "dig")
    assert titles(garden.board("--days", "1")["finished"]) == ["Fence"]
    assert "no ticked" in refusal(garden, "untick", "prime")


def test_edit_changes_only_what_it_is_told_to(garden):
    garden.call("edit", "shed", "--title", "Hut <!-- one", "--due", "2099-04-01")
    garden.call("edit", "hut", "sand", "--text", "Scrape")
    garden.call("edit", "report", "--title", "Summary")
    garden.call("edit", "build", "--text", "Raise")
    expected = BOARD.replace("Shed", "Hut &lt;!-- one").replace("03-14", "04-01")
    expected = expected.replace("Sand", "Scrape").replace("Report", "Summary")
    assert text_of(garden) == expected.replace("Build", "Raise")


@pytest.mark.parametrize(
    "args",
    [[], ["--title", " "], ["--due", "3/4"], ["--text", "For which step?"], ["--note", "x" * 2001]],
)
def test_a_bad_edit_changes_nothing(garden, args):
    refusal(garden, "edit", "shed", *args)
    assert text_of(garden) == BOARD


def test_a_form_overwrites_no_field_that_changed_while_it_was_open(garden):
    was, _ = hand_kept.read_fields(garden.paths, by_words("shed"), time.time())
    edit(garden, "Prime", "Prime twice")
    with pytest.raises(BoardError, match="changed elsewhere"):
        hand_kept.edit(garden.paths, by_words("shed"), was, was | {"steps": ["x"]}, time.time())
    hand_kept.edit(garden.paths, by_words("shed"), was, was | {"title": "Hut"}, time.time())
    assert text_of(garden) == BOARD.replace("Prime", "Prime twice").replace("Shed", "Hut")


STEPS = st.lists(st.sampled_from([f"- [{mark}] {text}" for mark in " x?" for text in "abc"]))
NOTES = st.lists(st.sampled_from(["one", "two", "Context: three"]), max_size=3)
PROSE = st.sampled_from(
    ["", "Prose\n", "```\n> fenced\n- [ ] fenced\n```\n", "\n<!-- hidden -->\n"]
)


@settings(suppress_health_check=[HealthCheck.too_slow])
@given(STEPS, NOTES, PROSE, STEPS, NOTES, st.sampled_from(["", "2099-01-02"]))
def test_a_task_says_what_the_form_did_and_keeps_its_prose(steps, notes, prose, new, noted, due):
    lines = [*(f"> {note}" for note in notes), "> due 2098-01-01", *steps]
    progress = Progress("### Task\n" + "".join(f"{line}\n{prose}" for line in lines))
    fields = {"title": "New", "project": "", "due": due, "notes": noted, "steps": new}
    (entry,) = progress.entries
    progress.rewrite(entry, edited_lines(progress, entry, fields, OLD, None))
    (entry,) = Progress(progress.text()).entries
    assert fields_of(entry, OLD) == fields
    assert not prose or progress.text().count(prose.strip()) == len(lines)


def test_the_persons_steps_in_an_agents_block_can_be_put_right(home):
    session = Session(home).report("Ship it", "- [ ] Build", "- [ ] Upload")
    edit(home, "- [ ] Upload\n", "- [ ] Ask legal\n- [ ] Upload\n- [ ] Tell Ann\n")
    before = text_of(home)
    for command in (["edit", "legal", "--title", "Mine"], ["edit", "legal", "--due", "2099-01-01"]):
        home.call(*command)
        assert [row[0::3] for row in listed(home)] == [("", 2), ("claude", 2)]
        home.call("undo")
        assert text_of(home) == before
    home.call("remove", "ship it")
    session.report("Ship it", "- [x] Build", "- [ ] Upload")
    assert listed(home) == [("claude", "Ship it", 1, 2)]
    home.call("undo")
    assert listed(home) == [("", "Ship it", 0, 2), ("claude", "Ship it", 1, 2)]


def test_a_removed_task_leaves_history_and_can_be_restored_long_after(garden):
    garden.call("tick", "shed")
    garden.call("remove", "shed")
    board = garden.board("--days")
    assert (board["finished"], board["doneToday"], board["doneRecently"]) == ([], [], [])
    shutil.rmtree(garden.paths.sessions)
    assert garden.call("restore").stdout.endswith(" · removed · Garden · Shed\n")
    garden.call("restore", "shed")
    assert "It took ages." in text_of(garden)
    assert titles(garden.board("--days")["finished"]) == ["Shed"]
    assert "Nothing has been" in garden.call("restore").stdout


def test_a_restored_old_task_stays_in_sight_for_a_week_and_keeps_its_day(garden):
    garden.call("--tidy")
    history, filed_away = garden.board("--days", "30")["finished"], archives(garden)
    garden.call("restore", "fence")
    garden.call("--tidy")
    board = garden.board("--days", "30")
    assert (titles(board["doneRecently"]), board["finished"]) == (["Fence"], history)
    assert "Fence" in filed_away
    assert "Fence" not in archives(garden)
    assert board_after(garden, 7 * DAY)["doneRecently"] == []
    garden.call("undo")
    assert ("Fence" in archives(garden), "Fence" in text_of(garden)) == (True, False)


def test_a_stopped_task_is_found_in_the_archive_and_restored_beside_its_resumed_session(home):
    session = Session(home).prompt().report("Faster search", "- [x] Profile", "- [ ] Index").end()
    tidy(home.paths, time.time() + 9 * DAY)
    assert home.call("restore").stdout.endswith(" · stopped · project · Faster search · claude\n")
    session.prompt("Something else")
    home.call("restore", "faster")
    session.report("Something else", "- [ ] Begin")
    assert listed(home) == [("claude", "Faster search", 1, 2), ("claude", "Something else", 0, 1)]
    board = home.board("--days")
    assert (titles(board["stopped"]), board["finished"]) == (["Faster search"], [])


def test_an_idle_session_can_be_archived_and_undo_gives_it_back_whole(home):
    session = Session(home).prompt().report("Ship it", "- [x] Build", "- [ ] Upload")
    with pytest.raises(BoardError, match="idle"):
        archive(home, "Ship it")
    session.stop()
    edit(home, "- [ ] Upload\n", "- [ ] Upload\n> My note\n")
    sidecar = Sidecar(home.paths, session.sidecar.stem)
    before = text_of(home).partition("-->")[2], sidecar.load()
    archive(home, "Ship it")
    board = home.board("--days")
    assert (board["waiting"], board["finished"]) == ([], [])
    home.call("undo")
    assert (text_of(home).partition("-->")[2], sidecar.load()) == before
    assert "Ship it" not in archives(home)


def test_an_archived_session_that_is_still_open_is_not_resumed_and_can_go_on(home):
    with subprocess.Popen(["sleep", "60"]) as agent:
        try:
            session = Recorded(home, "Idle", pid=agent.pid).stop()
            archive(home, "Idle")
            assert home.board()["waiting"] == []
            assert "still open" in refusal(home, "resume", "idle", "--print")
            session.event(kind="prompt", text="Now the docs")
            assert titles(home.board()["working"]) == ["Now the docs"]
        finally:
            agent.kill()


def test_undoing_an_archiving_leaves_a_session_that_has_gone_on_alone(home):
    session = Session(home).prompt().report("First", "- [ ] Build").stop()
    archive(home, "First")
    session.prompt("Now the second thing")
    home.call("undo")
    board = home.board()
    assert (titles(board["stopped"]), titles(board["working"])) == (
        ["First"],
        ["Now the second thing"],
    )


def test_restoring_one_of_a_sessions_archived_tasks_leaves_the_other(home):
    session = Session(home)
    for title in ("First", "Second"):
        session.prompt(f"Do the {title} thing").report(title, "- [ ] Build").stop()
        archive(home, title)
    home.call("restore", "second")
    assert "### First" in archives(home)


def test_an_archived_task_that_was_edited_there_is_not_undone_but_restored_as_it_is(garden):
    change = archive(garden, "Fence")
    (path,) = garden.progress.parent.glob("progress-archive-*")
    path.write_text(path.read_text() + "It leans.\n")
    with pytest.raises(BoardError, match="changed since"):
        undo(garden.paths, change["id"], time.time())
    garden.call("restore", "fence")
    assert "It leans." in text_of(garden)


@pytest.mark.parametrize(
    "commands",
    [
        "add Gate",
        "remove shed",
        "tick shed, untick prime",
        "tick shed, edit shed --title Hut",
        "tick shed, remove shed, restore shed",
        "tick shed, remove shed, undo",
        "tick shed, undo",
        "add Gate, undo",
        "archive Fence",
    ],
)
def test_a_killed_change_is_whole_or_absent_after_the_next_write(garden, killer, commands):
    def state(writer):
        Session(garden, session_id=writer).prompt()
        undoable = [change["action"] for change in read_changes(garden.paths)]
        mine = text_of(garden).partition("<!-- auto")[0]
        return mine, garden.call("restore").stdout, journal(garden), undoable

    garden.call("add", "Errand")
    *earlier, last = map(str.split, commands.split(", "))
    for command in earlier:
        garden.call(*command)
    before, found = state("first"), []
    entry = ARCHIVE if last[0] == "archive" else MAIN
    for _ in killer.at_each_change(garden, *last, entry=entry):
        assert any("It took ages." in p.read_text() for p in garden.progress.parent.glob("*.md"))
        found.append(state("second"))
    assert found[-1] != before
    assert [each for each in found if each not in (before, found[-1])] == []


def test_a_killed_restore_that_is_run_again_brings_back_one_of_two_twins(garden, killer):
    for _ in range(2):
        garden.call("add", "Gate")
        garden.call("remove", "gate")
    for _ in killer.at_each_change(garden, "restore", "gate"):
        garden.call("restore", "gate")
        (removed,) = garden.progress.parent.glob("*-removed-*.md")
        assert (text_of(garden) + removed.read_text()).count("### Gate") == 2


def test_a_damaged_record_of_changes_undoes_nothing_and_the_next_change_starts_afresh(garden):
    garden.call("tick", "shed")
    record = Path(garden.paths.changes)
    record.write_text(record.read_text().replace('"before":{', '"before":{"lines":1},"was":{'))
    assert "nothing to undo" in garden.call("undo", check=False).stderr
    before = text_of(garden)
    garden.call("add", "Gate")
    garden.call("undo")
    assert "Gate" not in text_of(garden)
    assert text_of(garden).startswith(before.rstrip())
