"""Pasting, sync tools, formatters and other spellings make no second task of the first."""

import shutil
import time
import unicodedata

import pytest

from agent_board.board.core.times import DAY, date_before, utc_text
from agent_board.board.editing.tidy import tidy
from agent_board.board.views.search import matches
from tests.support.board.editing import archives, as_released, edit, listed
from tests.support.drive import Session, journal, titles

COPY_NAMES = [
    " (Ann's conflicted copy 2027-01-02)",
    " (conflicted copy 2027-01-02 150000)",
    ".sync-conflict-20270102-150000-ABCDEFG",
    " 2",
    "-LAPTOP",
]
COMPOSED = "Café"
DECOMPOSED = unicodedata.normalize("NFD", COMPOSED)


def paste_again(home, change=lambda block: block):
    text = home.progress.read_text()
    home.write_progress(f"{text}\n{change(text[text.index('<!-- auto') :])}")


def test_a_block_pasted_twice_is_one_task_until_the_end(home):
    session = Session(home).report("Ship it", "- [?] Which region?")
    edit(home, "<!-- /auto", "> A note\n- [?] Ask legal\n<!-- /auto")
    paste_again(home, lambda block: block.replace("A note", "Another note"))
    assert [card["text"] for card in home.board()["needs"]] == ["Which region?", "Ask legal"]
    session.report("Ship it", "- [x] Upload").end()
    text = home.progress.read_text()
    assert [text.count(part) for part in ("<!-- auto", "legal", "A note", "Another")] == [1] * 4
    paste_again(home)
    home.call("tick", "legal")
    assert home.board()["needs"] == []
    tidy(home.paths, time.time() + 9 * DAY)
    assert listed(home) == [("", "Ship it", 1, 1)]
    assert [archives(home).count(part) for part in ("<!-- auto", "Another")] == [1, 1]


def test_a_block_pasted_as_a_pattern_for_their_own_task_becomes_that_task(home):
    session = Session(home).report("Ship it", "- [ ] Upload")
    paste_again(home, lambda block: block.replace("Ship it", "Mine").replace("Upload", "Paint"))
    session.report("Ship it", "- [x] Upload")
    assert listed(home) == [("", "Mine", 0, 1), ("claude", "Ship it", 1, 1)]


def test_of_another_programs_pasted_blocks_the_newest_counts(home):
    def block(mark, age):
        marker = f"session=f1 agent=aider updated={utc_text(time.time() - age)}"
        return f"<!-- auto {marker} -->\n### Theirs\n- [{mark}] a\n<!-- /auto session=f1 -->\n"

    home.write_progress(block("?", 60) * 2)
    assert home.board()["counts"]["needs"] == 1
    home.write_progress(block("?", 60) + block("x", 0) * 2)
    assert listed(home) == [("aider", "Theirs", 1, 1)]
    tidy(home.paths, time.time() + 9 * DAY)
    assert listed(home) == []


@pytest.mark.parametrize("ending", COPY_NAMES)
def test_conflict_copies_add_nothing(home, ending):
    home.write_progress(f"### Old\n- [x] a <!-- done {date_before(time.time(), 9)} -->\n")
    home.call("--tidy")
    session = Session(home).report("Ship it", "- [x] Build", "- [?] Which region?")
    for path in (session.sidecar, *home.progress.parent.glob("progress-*.md")):
        shutil.copy(path, path.with_stem(path.stem + ending))
    session.report("Ship it", "- [x] Build", "- [x] Upload")
    board = home.board("--days", "30")
    assert (board["needs"], board["notices"]) == ([], [])
    assert titles(board["finished"]) == ["Ship it", "Old"]
    assert board["doneToday"] == ["project · Ship it: Build, Upload"]


# What Prettier 3.10 makes of each; the last is what Prettier 2 does.
FORMATTED = {
    "Edit __init__.py": "Edit **init**.py",
    "Say *this* loudly": "Say _this_ loudly",
    "Glob *.py and **/*.ts": "Glob _.py and \\**/_.ts",
    "Run ``a``  twice": "Run `a` twice",
    "Wrap a line that is long": "Wrap a line\n      that is long",
    "修正login頁": "修正 login 頁",
}


def reformat(home):
    for path in home.progress.parent.glob("progress*.md"):
        text = path.read_text().replace("-->\n#", "-->\n\n#").replace("\n<!-- /", "\n\n<!-- /")
        for written, formatted in FORMATTED.items():
            if path == home.progress or "\n" not in formatted:
                text = text.replace(written, formatted)
        path.write_text(text.replace("\n- [", "\n* ["))


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("text", FORMATTED)
def test_a_formatter_leaves_no_ghost(home, text, released):
    title = "Fix __init__"
    session = Session(home).report(title, f"- [?] {text}", context="See __main__")
    if released:
        as_released(home)
    edit(home, "__init__\n> Context: See __main__", "**init**\n\n> Context: See **main**\n")
    reformat(home)
    assert listed(home) == [("claude", title, 0, 1)]
    session.report(title, "- [ ] Something else")
    assert "[?]" not in home.progress.read_text()
    assert listed(home) == [("claude", title, 0, 1)]


def test_a_wrapped_journal_line_is_one_line(home):
    title = "Move every customer's invoices to the new billing service"
    home.call("add", title, "Copy the rows")
    home.call("tick", "copy")
    (path,) = home.progress.parent.glob("progress-journal-*")
    path.write_text(path.read_text().replace(" billing", "\n  billing") + "  - My remark\n")
    assert home.board()["doneToday"] == [f"project · {title}: Copy the rows"]


def test_a_formatted_journal_and_archive_still_pair_up(home):
    title = "Edit __init__.py"
    Session(home).report(title, "- [x] Say *this* loudly").end()
    reformat(home)
    assert titles(home.board("--days")["finished"]) == [title]
    tidy(home.paths, time.time() + 9 * DAY)
    reformat(home)
    board = home.board("--days")
    assert (len(board["finished"]), len(board["doneToday"])) == (1, 1)


@pytest.mark.parametrize(("written", "typed"), [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)])
def test_accents_match_however_they_are_composed(home, written, typed):
    home.write_progress(f"## {written}\n### Paint the {written}\n- [ ] Sand\n- [ ] Prime\n")
    home.call("add", "Another", "--project", typed)
    assert home.progress.read_text().count("\n## ") == 0
    assert len(home.board("--project", typed.upper())["waiting"]) == 2
    home.call("tick", typed, "sand", "--project", typed)
    edit(home, f"the {written}", f"the {typed}")
    home.call("tick", written)
    board = home.board("--days")
    assert (len(journal(home)), len(board["finished"]), len(board["doneToday"])) == (2, 1, 1)
    assert matches(typed, {"title": written, "steps": []})


def test_a_remote_boards_project_matches_however_its_accents_are_composed(home, far):
    far.home.write_progress(f"## {DECOMPOSED}\n### Over there\n")
    assert "Over there" in far.call("--project", COMPOSED).stdout
