"""The progress file as people save it: read like a clean one, and changed only where it must be."""

import io
import os

import pytest
from hypothesis import given

from agent_board.board.markdown.blocks import render_session
from agent_board.board.markdown.progress import Progress
from agent_board.board.store.progress_file import edit_progress
from agent_board.board.store.sidecars import new_session
from agent_board.hooks.recording.reducer import reduce
from tests.support.board.generated import progress_files
from tests.support.drive import Session, titles
from tests.support.installed import DATA

CLEAN = "## Home\n\n### Service the bicycle\n- [x] Order pads\n- [ ] Fit them\n"
CLEAN += "\n### Learn C#\n- [ ] Start\n"
AS_SAVED = {
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace("- [", "\t-\t[").replace("### ", "###\t"),
    "stars and capitals": CLEAN.replace("- [", "* [").replace("[x]", "[X]"),
    "trailing spaces": CLEAN.replace("\n", "  \n"),
    "notes and tables": CLEAN.replace(
        "### Learn", "Some prose.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n### Learn"
    ),
}


def summary(home):
    return [
        (row["project"], row["title"], row["step"], row["done"], row["total"])
        for row in home.board()["waiting"]
    ]


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_it_reads_like_a_clean_file_and_keeps_its_bytes_after_a_write(home, saved):
    home.write_progress(saved)
    expected = [
        ("Home", "Service the bicycle", "Fit them", 1, 2),
        ("Home", "Learn C#", "Start", 0, 1),
    ]
    assert summary(home) == expected
    Session(home).prompt().report("Ship it", "- [x] a", "- [ ] b")
    written = home.progress.read_bytes().decode()
    assert written.startswith(saved)
    assert "\r\n" not in saved or "\n" not in written.replace("\r\n", "")
    assert summary(home) == expected


def test_a_file_edited_by_hand(home):
    home.write_progress((DATA / "boards/02-hand-edited-crlf/progress.md").read_bytes())
    assert summary(home) == [
        ("(uncategorized)", "(unnamed)", "A step before any heading", 0, 1),
        ("Garden", "Build the raised beds", "Cut the boards - a hyphen is not a note", 1, 8),
        ("seed-catalogue", "Indented markers", "Print the labels", 0, 1),
    ]
    board = home.board()
    assert (board["needs"], titles(board["doneRecently"])) == ([], ["Sharpen the shears"])


def test_a_block_with_no_end_marker_runs_to_the_next_blank_line():
    block, rest = Progress("<!-- auto session=a -->\n### Theirs\n- [x] a\n\n- [ ] mine\n").entries
    assert [(entry.marker, len(entry.steps)) for entry in (block, rest)] == [
        ({"session": "a"}, 1),
        (None, 1),
    ]


@pytest.mark.parametrize("encoding", ["utf-16", "gbk", "latin-1"])
def test_another_encoding_is_named_and_never_rewritten(home, encoding):
    saved = "## Home\n### Café\n".encode(encoding)
    home.write_progress(saved)
    home.run("--agent-status", stdin={"session_id": "s", "state": "working"})
    for args in (["--json"], [], ["add", "Task"], ["--tidy"]):
        done = home.run(*args, check=False)
        assert done.returncode == 1
        assert "not UTF-8" in done.stdout + done.stderr
    assert home.progress.read_bytes() == saved


def test_a_file_over_the_limit_is_refused_unread(home):
    home.write_progress("")
    os.truncate(home.progress, 50_000_001)
    assert "50 MB" in home.run("--json", check=False).stdout


def test_what_a_person_adds_inside_our_block_is_kept_and_a_stale_save_undoes_nothing(home):
    session = Session(home).prompt().report("Ship it", "- [ ] Old step", context="Ours")
    mine = "> Context: mine\n- [ ] My own step\nA plain note\n"
    stale = home.progress.read_text().replace("<!-- /auto", f"{mine}<!-- /auto")
    session.report("Ship it", "- [x] New step", "- [ ] Last step")
    home.write_progress(stale)
    (row,) = home.board()["working"]
    assert (row["step"], row["done"], row["total"]) == ("Last step", 1, 2)
    session.end()
    assert (
        f"> Context: Ours\n- [x] New step\n- [ ] Last step\n{mine}<!-- /auto"
        in home.progress.read_text()
    )


def test_a_write_goes_through_a_symlink_and_keeps_the_mode(home):
    target = home.path / "notes.md"
    target.write_text(CLEAN)
    target.chmod(0o664)
    home.progress.parent.mkdir(parents=True)
    home.progress.symlink_to(target)
    home.run("add", "Buy milk")
    assert home.progress.is_symlink()
    assert "Buy milk" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o664


def test_an_editors_save_during_a_write_is_kept(home):
    home.write_progress(CLEAN)
    saves = [CLEAN + "Typed meanwhile\n"]

    def change(progress):
        if saves:
            home.write_progress(saves.pop())
        progress.add("Work", ["### Ours"])

    edit_progress(home.paths, change)
    assert home.progress.read_text() == CLEAN + "Typed meanwhile\n\n## Work\n\n### Ours\n"


def visible(progress):
    return [
        (
            entry.project,
            entry.title,
            entry.notes,
            [(step["status"], step["text"]) for step in entry.steps],
        )
        for entry in progress.entries
        if not entry.key
    ]


@given(progress_files())
def test_parse_write_parse_keeps_every_foreign_byte_and_task(text):
    assert Progress(text).text() == text
    session = {**new_session("codex", "s", 1.0), "project": "project"}
    written = text
    for status in ("todo", "done"):
        reduce(
            session,
            {"kind": "report", "title": "Ours", "steps": [{"status": status, "text": "a"}]},
            1.0,
            "",
        )
        whole, focused = Progress(written), Progress(written, only_session="codex.s")
        render_session(whole, session)
        render_session(focused, session)
        written = whole.text()
        assert focused.text() == written
    again = Progress(written)
    assert [entry.steps[0]["status"] for entry in again.entries if entry.key] == ["done"]
    assert visible(again) == visible(Progress(text))
    position = 0
    for line in io.StringIO(text.removeprefix("\ufeff"), newline=""):
        position = written.index(line, position) + len(line)


def test_a_sync_tools_conflict_copy_is_named_until_it_is_deleted(home):
    home.write_progress("### Tax\n- [ ] File it\n")
    for added in ("-work", "-archive-2027-01 2", "ive", " notes"):
        home.progress.with_name(f"progress{added}.md").touch()
    host = os.uname().nodename.partition(".")[0].upper()
    others = ".sync-conflict-20270310-112000-ABCDEFG", " (conflicted copy)", " 2", " (1)"
    for added in (f"-{host}", f"-{host}-2", *others):
        (copy := home.progress.with_name(f"progress{added}.md")).write_text("### Rent\n")
        (notice,) = home.board()["notices"]
        assert copy.name in notice
        copy.unlink()
    assert home.board()["notices"] == []
