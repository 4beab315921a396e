"""The `system` fixture, which on Linux runs a test a second time with the code for macOS."""

import shutil
import sys
from pathlib import Path

import pytest

from agent_board import templates
from agent_board.board.system import macos, processes
from agent_board.setup_cmds.parts import launcher
from tests.support import macos_kernel


@pytest.fixture(scope="session")
def macos_package(tmp_path_factory):
    """A copy of the package in which `linux.py` is `macos.py`, since hooks ignore PYTHON*."""
    package = tmp_path_factory.mktemp("macos") / "agent_board"
    shutil.copytree(Path(templates.FOLDER).parent, package)
    (package / "board/system/linux.py").write_text(
        Path(macos_kernel.__file__).read_text()
        + "plug_in()\nfrom agent_board.board.system.macos import *\n"
    )
    return package


@pytest.fixture(params=["linux", "macos"] if sys.platform == "linux" else ["macos"])
def system(request, home, monkeypatch):
    """It holds for this process, for what `home` runs, and for hooks that are set up later."""
    if request.param == "macos" and sys.platform == "linux":
        package = request.getfixturevalue("macos_package")
        macos_kernel.plug_in(monkeypatch.setattr)
        monkeypatch.setattr(processes, "_system", macos)
        monkeypatch.setattr(launcher, "_PACKAGE", str(package))
        home.env["PYTHONPATH"] = str(package.parent)
    return request.param
