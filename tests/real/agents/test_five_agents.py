"""Every agent that can be run here, on one board."""

from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.harness.agents.copilot import Copilot
from tests.support.harness.agents.gemini import Gemini
from tests.support.harness.agents.opencode import OpenCode1
from tests.support.harness.reading import expect_board
from tests.support.harness.steps import Hold, Say


def test_five_different_agents_running_at_once_give_five_rows(drive, home):
    agents = [drive(driver) for driver in (Claude, Codex, Copilot, Gemini, OpenCode1)]
    home.run("setup", "--trust")
    runs, holds = [], []
    for agent in agents:
        holds.append(Hold(Say("All listed.")))
        agent.model.play(holds[-1])
        runs.append(agent.start("List the files"))
        holds[-1].wait()
    names = sorted(agent.name for agent in agents)
    working = expect_board(home, working=[{}] * 5)["working"]
    assert sorted(row["agent"] for row in working) == names

    for hold in holds:
        hold.release()
    assert [run.wait() for run in runs] == [0] * 5
    done = expect_board(home, doneRecently=[{}] * 5)["doneRecently"]
    assert sorted(row["agent"] for row in done) == names
