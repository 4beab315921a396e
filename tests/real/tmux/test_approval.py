"""`agent-board answer` with a person at the terminal."""

import pytest

from agent_board.board.store.items import read_answer
from tests.support.board import items
from tests.support.harness.terminal import Terminal
from tests.support.sandbox import PROGRAM


@pytest.mark.parametrize(("typed", "approved"), [("y", True), ("", False)])
def test_at_a_terminal_an_approval_takes_a_yes(
    home, person, processes, tmp_path_factory, typed, approved
):
    items.post(home, "gate")
    command = [PROGRAM, "answer", person.card("Approve"), "approve"]
    terminal = Terminal(command, tmp_path_factory.mktemp("t") / "s", home.project, home.env)
    terminal.wait_for("Tasks: two\nApprove? [y/N]")
    terminal.keys(typed, "Enter")
    assert terminal.exit_status() == (not approved)
    assert bool(read_answer(home.paths, items.KEY)) == approved
