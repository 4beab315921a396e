import os

from agent_board.hooks.agents.shared.parent import runs

SESSION_VARIABLE = "COPILOT_AGENT_SESSION_ID"
MARKER_VARIABLES = ("COPILOT_CLI",)
RESUME_COMMAND = ("copilot", "--resume")
SKILL_PREFIX = ""
PROGRAM = "/copilot"


def session_of_mcp_call(meta: dict[str, object]) -> str | None:
    """Each session starts its own server. Another agent's would only have inherited the id."""
    return os.environ.get(SESSION_VARIABLE) if runs(os.getppid(), PROGRAM) else None
