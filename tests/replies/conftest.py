import pytest

from tests.replies.person import Person
from tests.replies.stand_in import StandIn


@pytest.fixture
def person(home):
    return Person(home)


@pytest.fixture
def host(home, processes):
    return StandIn(home)


@pytest.fixture
def begin(agent, home, monkeypatch):
    """Starts a turn of these steps in the agent's terminal; Codex's on its daemon."""
    monkeypatch.setenv("PATH", home.env["PATH"])  # For replies sent from this process.

    def play(*steps):
        agent.daemon = True
        agent.connect()
        agent.model.play(*steps)
        terminal = agent.tui()
        terminal.send("Build the shop")
        return terminal

    return play
