import pytest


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
