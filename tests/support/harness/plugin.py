"""The pytest plugin: network isolation, when tests/real runs, and a fixture for each agent."""

import os

import pytest

from tests.support.harness import network
from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.harness.processes import Processes
from tests.support.sandbox import CHECKOUT, TOOLS

REAL = (CHECKOUT / "tests/real").resolve()
ISOLATED = pytest.StashKey[bool]()


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the namespace.
        config.stash[ISOLATED] = network.isolate()


def runs_real(config):
    """Chromium or tmux may be there by chance, so it takes the tools' folder, or being asked."""
    named = (config.invocation_params.dir / arg.partition("::")[0] for arg in config.args)
    return (
        TOOLS.is_dir()
        or bool(os.environ.get("CI"))
        or "real" in config.option.markexpr
        or any(path.resolve().is_relative_to(REAL) for path in named)
    )


def pytest_report_header(config):
    left_out = f"left out, since {TOOLS} does not exist; `-m real` runs them"
    return [
        "network: " + ("loopback only" if config.stash.get(ISOLATED, False) else "not isolated"),
        "tests of real programs: " + (f"tools in {TOOLS}" if runs_real(config) else left_out),
    ]


def pytest_ignore_collect(collection_path, config):
    return (collection_path.resolve() == REAL and not runs_real(config)) or None


def pytest_itemcollected(item):
    if item.path.resolve().is_relative_to(REAL):
        item.add_marker("real")


@pytest.fixture
def processes():
    started = Processes()
    yield started
    started.end_all()


@pytest.fixture
def drive(home, processes, own_processes):
    """Makes a driver from its class. A failed test's report shows what was last on its screens."""
    agents = []

    def make(driver):
        agents.append(driver(home))
        return agents[-1]

    yield make
    try:
        for agent in agents:
            for session in agent.sessions:
                print(f"--- {agent.name} ---\n{session.screen().strip()}")
    finally:
        processes.end_all()
        for agent in agents:
            agent.close()


@pytest.fixture
def codex(drive):
    return drive(Codex)


@pytest.fixture
def claude(drive):
    return drive(Claude)


@pytest.fixture(params=["codex", "claude"])
def agent(request, drive):
    return request.getfixturevalue(request.param)
