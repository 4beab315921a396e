import pytest

from tests.support.harness.agents.opencode import OpenCode1, OpenCode2
from tests.support.harness.steps import Hold, Shell


@pytest.fixture(params=[OpenCode1, OpenCode2], ids=["v1", "v2"])
def opencode(request, drive):
    return drive(request.param)


@pytest.fixture
def begin(opencode):
    """Connects OpenCode, and sends a first prompt in its terminal."""

    def play(*steps, arguments=()):
        opencode.connect()
        opencode.model.play(*steps)
        terminal = opencode.tui(*arguments)
        terminal.send("Build the shop")
        return terminal

    return play


@pytest.fixture
def warm_up(opencode):
    """Scripts a first tool call, and returns what lets it go once our MCP tools can be called."""
    step = Hold(Shell("ls"))
    opencode.model.play(step)

    def release():
        step.wait()
        opencode.wait_for_mcp()
        step.release()

    return release
