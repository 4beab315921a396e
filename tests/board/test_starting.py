import subprocess
import sys

import pytest

SCRIPT = """
import gc, importlib.util
from importlib.machinery import PathFinder
import agent_board.board as board
from agent_board.board.starting import start_quickly

usual = gc.get_threshold()
start_quickly()
for name in ("agent_board.board.language", "agent_board.board.core", "agent_board.board.missing"):
    found = importlib.util.find_spec(name), PathFinder.find_spec(name, board.__path__)
    ours, theirs = (each and (each.origin, each.submodule_search_locations) for each in found)
    print(ours == theirs)
print((first := gc.get_threshold()) > usual)
kept = [[] for _ in range(100_000)]
print(usual < gc.get_threshold() < first)
"""


def test_a_quick_start_finds_the_usual_modules_and_puts_off_the_first_collection_longest():
    printed = subprocess.check_output([sys.executable, "-I", "-c", SCRIPT], text=True)
    assert printed.split() == ["True"] * 5


ODD_INSTALL = """
import sys
import agent_board.board as board
from agent_board.board import starting

if sys.argv[2] == "hooked":
    class Loader: pass
    starting.__spec__.loader = Loader()
    starting = type(sys)("copy")
    vars(starting).update(__spec__=board.starting.__spec__)
    exec(open(board.starting.__file__).read(), vars(starting))
starting.start_quickly()
board.__path__.insert(0, sys.argv[1])
from agent_board.board.moved.inner import KIND
print(KIND)
"""


@pytest.mark.parametrize("loader", ["usual", "hooked"])
def test_a_package_wins_over_a_stale_module_whatever_loaded_us(tmp_path, loader):
    (tmp_path / "moved").mkdir()
    (tmp_path / "moved/__init__.py").touch()
    (tmp_path / "moved/inner.py").write_text("KIND = 'package'")
    (tmp_path / "moved.py").write_text("KIND = 'stale'")
    command = [sys.executable, "-I", "-c", ODD_INSTALL, tmp_path, loader]
    assert subprocess.check_output(command, text=True) == "package\n"
