"""The terminal driver presses a lost key again, and no other."""

import sys

import pytest

from tests.support.harness.terminal import Terminal

PROMPT = """
import sys
print("Ready")
text = input()
for _ in range(int(sys.argv[1])):
    input()
print("Run", text.upper())
print("Answered", repr(input()))
"""


@pytest.mark.parametrize("lost", [0, 1])
def test_a_line_is_sent_once_and_the_next_question_is_left_open(
    home, processes, tmp_path_factory, lost
):
    command = [sys.executable, "-c", PROMPT, str(lost)]
    terminal = Terminal(command, tmp_path_factory.mktemp("t") / "s", home.project, home.env)
    terminal.wait_for("Ready")
    terminal.send("make")
    terminal.wait_for("Run MAKE")
    terminal.keys("no", "Enter")
    terminal.wait_for("Answered")
    assert "Answered 'no'" in terminal.screen()
