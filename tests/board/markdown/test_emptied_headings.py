"""A project's heading goes with its last task, and with nothing else."""

import time

import pytest

from agent_board.board.core.times import DAY
from agent_board.board.editing.tidy import tidy
from agent_board.board.markdown.progress import Progress
from tests.support.drive import Session

OLD, KEPT = "### Old\n- [x] One\n", "### Kept\n- [ ] Two\n"


def without_old(text):
    progress = Progress(text)
    for entry in progress.entries:
        if entry.title == "Old":
            progress.remove(entry)
    return progress


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"# P\n\n## A\n\n{OLD}\n{OLD}\n## B\n\n{KEPT}", f"# P\n\n## B\n\n{KEPT}"),
        (f"## B\n{KEPT}\n## A\n{OLD}\n## C\n\n{OLD}", f"## B\n{KEPT}"),
        (f"## Empty\n\n## A\n\n{OLD}\n## Also empty\n", "## Empty\n\n## Also empty\n"),
        (f"## A\n\n{OLD}\n{KEPT}", f"## A\n\n{KEPT}"),
        (f"## A\nMy words\n\n{OLD}", "## A\nMy words\n"),
        (f"## A\n<!-- mine -->\n\n{OLD}", "## A\n<!-- mine -->\n"),
        (f"## A <!-- mine -->\n\n{OLD}", "## A <!-- mine -->\n"),
        (f"## A\n\n{OLD}\n# Part two\n\n{KEPT}", f"## A\n\n# Part two\n\n{KEPT}"),
    ],
)
def test_only_a_heading_that_we_emptied_goes(before, after, newline):
    assert without_old(before.replace("\n", newline)).text() == after.replace("\n", newline)


def test_a_heading_that_gets_a_task_in_the_same_edit_stays():
    progress = without_old(f"## A\n\n{OLD}")
    progress.add("A", KEPT.splitlines())
    assert progress.text() == f"## A\n\n{KEPT}"


def test_tidying_leaves_no_heading_of_an_agents_project(home):
    Session(home).prompt().stop().end()
    assert "## project" in home.progress.read_text()
    assert tidy(home.paths, time.time() + 9 * DAY) == 1
    assert "##" not in home.progress.read_text()
