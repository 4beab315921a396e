"""What looks like a step is one, and what is only text hides nothing."""

import pytest

from tests.support.board.editing import listed
from tests.support.drive import titles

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
    "<!-- [old] --> - [ ] b",
]
TEXT = [
    *("- [a](url)", "- [x](url) b", "- [a][ref] b", "- [1] Smith", "- [[Page]]", "- [^1] b"),
    *("[a]: url", "- [docs] b", "See [ ] b", "- [ ]", "[a] b", "- ![x](a.png)"),
]


@pytest.mark.parametrize("line", OPEN)
def test_an_open_step_in_any_spelling_keeps_its_task_open_until_it_is_ticked(home, line):
    text = f"### Task\n- [x] a\n{line}\n"
    home.write_progress(text)
    home.run("--tidy")
    assert (home.progress.read_text(), listed(home)) == (text, [("", "Task", 1, 2)])
    assert home.run("tick", "task").stdout == "Ticked: b\n"
    assert listed(home) == [("", "Task", 2, 2)]


@pytest.mark.parametrize("line", TEXT)
def test_links_and_labels_are_not_steps(home, line):
    home.write_progress(f"### Task\n- [x] a\n{line}\n")
    assert listed(home) == [("", "Task", 1, 1)]


def test_a_full_width_question_mark_makes_a_card(home):
    home.write_progress("### Task\n1. [？] Which one\xa0—\xa0A or B\n")
    assert [card["text"] for card in home.board()["needs"]] == ["Which one"]


@pytest.mark.parametrize(
    "text", ["Strip `<!--` tags", "Strip ``a`<!--`` tags", "Strip \\<!-- tags"]
)
def test_a_comments_opening_in_inline_code_hides_nothing(home, text):
    home.write_progress(f"### First\n- [ ] {text}\n```a``` is code\n### Second\n- [ ] b\n")
    assert home.run("tick", "strip").stdout == f"Ticked: {text}\n"
    board = home.board()
    assert (titles(board["waiting"]), board["notices"]) == (["Second"], [])
    assert f"- [x] {text} <!-- done " in home.progress.read_text()
    assert [row["age"] for row in board["doneRecently"]] == ["today"]
