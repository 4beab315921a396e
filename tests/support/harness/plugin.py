"""The pytest plugin: network isolation, and a fixture for each agent."""

import pytest

from tests.support.harness import network
from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.harness.processes import Processes

ISOLATED = pytest.StashKey[bool]()


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the namespace.
        config.stash[ISOLATED] = network.isolate()


def pytest_report_header(config):
    return "network: " + ("loopback only" if config.stash.get(ISOLATED, False) else "not isolated")


def pytest_collection_modifyitems(items):
    """Agents' terminals now and then drop a key, so a test that drives one gets a second try."""
    for item in items:
        if "drive" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture
def processes():
    started = Processes()
    yield started
    started.end_all()


@pytest.fixture
def drive(home, processes):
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
