import pytest

from tests.support.harness.agents.copilot import Copilot
from tests.support.harness.agents.gemini import Gemini


@pytest.fixture(params=["claude", "codex", "codex-daemon"])
def attended(request, drive):
    """Each way to run an agent in a terminal, already on the board."""
    name, _, daemon = request.param.partition("-")
    agent = request.getfixturevalue(name)
    if daemon:
        agent.daemon = True
    agent.connect()
    return agent


@pytest.fixture
def gemini(drive):
    return drive(Gemini)


@pytest.fixture
def copilot(drive):
    return drive(Copilot)


@pytest.fixture(params=["gemini", "copilot"])
def cli(request, drive):
    """Each of the two, already on the board."""
    agent = request.getfixturevalue(request.param)
    agent.connect()
    return agent
