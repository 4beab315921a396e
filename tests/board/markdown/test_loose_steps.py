"""What looks like a step is one, and what is only text hides nothing."""

import pytest

from tests.support.board.editing import listed
from tests.support.drive import Session, titles

OPEN = [
    *("1. [ ] b", "2) [ ] b", "- [] b", "- [ ]b", "-[ ] b", "- [  ] b", "[ ] b", "- [/] b"),
    *(
        "- [？] b",
        "- [\xa0] b",
        "- [\u3000] b",
        "-\xa0[ ]\xa0b",
        "- ［ ］ b",
        "- 【 】b",
        "• [ ] b",
    ),
    *("> - [ ] b", "- - [ ] b", "- \\[ \\] b", "- [o] b", "- [??] b", "- [TODO] b", "- ☐ b"),
    *("<!-- [old] --> - [ ] b", "a. [ ] b", "一、[ ] b", "① [ ] b", "- [待办] b", "- [?!] b"),
    "- [ b",
]
TEXT = [
    *("- [a](url)", "- [x](url) b", "- [a][ref] b", "- [1] Smith", "- [[Page]]", "- [^1] b"),
    *("[a]: url", "- [docs] b", "See [ ] b", "- [ ]", "[a] b", "- ![x](a.png)"),
]


@pytest.mark.parametrize("line", OPEN)
def test_an_open_step_in_any_spelling_keeps_its_task_open_until_it_is_ticked(home, line):
    text = f"### Task\n- [x] a\n{line}\n"
    home.write_progress(text)
    home.call("--tidy")
    assert (home.progress.read_text(), listed(home)) == (text, [("", "Task", 1, 2)])
    assert home.call("tick", "task").stdout == "Ticked: b\n"
    assert listed(home) == [("", "Task", 2, 2)]


@pytest.mark.parametrize("line", TEXT)
def test_links_and_labels_are_not_steps(home, line):
    home.write_progress(f"### Task\n- [x] a\n{line}\n")
    assert listed(home) == [("", "Task", 1, 1)]


def test_a_full_width_question_mark_makes_a_card(home):
    home.write_progress("### Task\n1. [？] Which one\xa0—\xa0A or B\n")
    assert [card["text"] for card in home.board()["needs"]] == ["Which one"]


@pytest.mark.parametrize(
    "text", ["Strip `<!--` tags", "Strip ``a`<!--`` tags", "Strip \\<!-- tags", "Strip <!-- tags"]
)
def test_a_comments_opening_in_inline_code_hides_nothing(home, text):
    home.write_progress(f"### First\n- [ ] {text}\n```a``` is code\n### Second\n- [ ] b\n")
    assert home.call("tick", "strip").stdout == f"Ticked: {text}\n"
    board = home.board()
    assert (titles(board["waiting"]), board["notices"]) == (["Second"], [])
    assert f"- [x] {text} <!-- done " in home.progress.read_text()
    assert [row["age"] for row in board["doneRecently"]] == ["today"]


@pytest.mark.parametrize("line", ["- [?]: which one", "- [!][P1] broken", "- [ ]\n  wrapped text"])
def test_a_box_with_an_unusual_sequel_keeps_its_task_open(home, line):
    home.write_progress(f"### Task\n- [x] a\n{line}\n")
    assert home.board()["doneRecently"] == []
    home.call("tick", "Task")
    assert titles(home.board()["doneRecently"]) == ["Task"]


def test_a_stamp_does_not_close_a_comment_that_was_left_open(home):
    home.write_progress("<!-- old\n### Tax\n- [ ] a\n### Rent\n- [x] b <!-- done 2020-01-01 -->\n")
    assert "never closes" in home.board()["notices"][0]


def test_a_fence_is_closed_only_by_one_as_long(home):
    fenced = "````\n```\n- [?] Example\n```\n~~~\n````\n"
    home.write_progress(f"### Task\n{fenced}- [ ] Real\n")
    board = home.board()
    assert (board["needs"], board["notices"], board["waiting"][0]["step"]) == ([], [], "Real")


@pytest.mark.parametrize("which", [0, 1])
def test_words_after_a_marker_are_kept_and_leave_no_ghost(home, which):
    session = Session(home).report("Ship", "- [ ] Build")
    parts = home.progress.read_text().split("-->")
    parts[which + 1] = f" ask Ann{parts[which + 1]}"
    home.write_progress("-->".join(parts))
    session.report("Ship", "- [x] Build", "- [ ] Upload")
    board = home.board()
    assert titles(board["working"] + board["waiting"]) == ["Ship"]
    assert [home.progress.read_text().count(each) for each in ("ask Ann", "### Ship")] == [1, 1]
