SESSION_VARIABLE = "OPENCODE_SESSION_ID"  # In version 1, the plugin sets it.
MARKER_VARIABLES = ("OPENCODE",)
RESUME_COMMAND = ("opencode", "--session")
SKILL_PREFIX = ""


def session_of_mcp_call(meta: dict[str, object]) -> str | None:
    """Version 1's calls name no session, so its plugin announces each one."""
    session = meta.get("ai.opencode/sessionID")
    return session if isinstance(session, str) else None
