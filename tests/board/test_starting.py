import subprocess
import sys

SCRIPT = """
import gc, importlib.util
from importlib.machinery import PathFinder
import agent_board.board as board
from agent_board.board.starting import start_quickly

usual = gc.get_threshold()
start_quickly()
for name in ("agent_board.board.language", "agent_board.board.core", "agent_board.board.missing"):
    print(importlib.util.find_spec(name) == PathFinder.find_spec(name, board.__path__))
print((first := gc.get_threshold()) > usual)
kept = [[] for _ in range(100_000)]
print(usual < gc.get_threshold() < first)
"""


def test_a_quick_start_finds_the_usual_modules_and_puts_off_the_first_collection_longest():
    printed = subprocess.check_output([sys.executable, "-I", "-c", SCRIPT], text=True)
    assert printed.split() == ["True"] * 5
