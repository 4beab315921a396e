"""Whether our MCP tools are in a headless run's first request, with the agent's default patience.

`python -m benchmarks.first_request PROGRAM` measures another installation instead.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.measure import Result, fresh_home, print_results, without_network
from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.harness.agents.copilot import Copilot
from tests.support.harness.agents.opencode import OpenCode2
from tests.support.harness.processes import Processes
from tests.support.sandbox import PROGRAM

RUNS = 5
OUR_TOOLS = re.compile("mcp__agent.board|agent-board.board_report")


class ImpatientCodex(Codex):
    waits_for_servers = False


def run(program: str = str(PROGRAM)) -> Iterator[Result]:
    for driver in (Claude, ImpatientCodex, Copilot, OpenCode2):
        yield from without_network(_measure, program, driver)


def _measure(program: str, driver) -> list[Result]:
    with fresh_home() as home:
        processes, agent, missed = Processes(), driver(home), 0
        try:
            subprocess.check_output([program, "setup", agent.name, "--trust"], env=home.env)
            for _ in range(RUNS):
                agent.model.requests.clear()
                agent.run("Say hello")
                missed += not OUR_TOOLS.search(json.dumps(agent.model.requests[0].body))
        finally:
            processes.end_all()
            agent.close()
    return [Result(f"{agent.name}: first requests without our tools, of {RUNS}", missed, "", 0)]


if __name__ == "__main__":
    print_results("first_request", run(sys.argv[1]))
