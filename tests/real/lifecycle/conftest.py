import os
import shutil

import pytest

from tests.support.lifecycle.workspace import BIN, Workspace, initialise
from tests.support.sandbox import Home, need


@pytest.fixture(scope="session")
def initialised(tmp_path_factory):
    """`bd init` is slow, so it runs once and each test gets a copy."""
    need((BIN / "bd").exists(), "Beads is not installed: see .ci/install.d")
    need(shutil.which("git"), "git is not installed")
    home = Home(tmp_path_factory.mktemp("beads"))
    initialise(home)
    return home


@pytest.fixture
def beads(home, initialised, monkeypatch):
    workspace = Workspace(home, initialised)
    for name in list(os.environ):
        if name.startswith(("BD_", "BEADS_", "GIT_")):
            monkeypatch.delenv(name)
    for name, value in home.env.items():
        monkeypatch.setenv(name, value)
    return workspace
