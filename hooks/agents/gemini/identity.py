SESSION_VARIABLE = "GEMINI_SESSION_ID"  # Only hooks get it; shell commands and servers do not.
MARKER_VARIABLES = ("GEMINI_CLI",)
RESUME_COMMAND = ("gemini", "--resume")
SKILL_PREFIX = ""
SHELL_TOOL = "Shell"
DIALOG_TOOLS = ("ask_user", "exit_plan_mode")
EDITOR_OPTIONS = frozenset(("--acp", "--experimental-acp"))
PROGRAMS = ("/gemini", "/gemini.js", "/gemini-cli/dist/index.js")


def session_of_mcp_call(meta: dict[str, object]) -> str | None:
    """Calls name no session. The server's parent is the session's process."""
    return None
