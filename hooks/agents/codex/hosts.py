"""How a Codex session is being run, by the command line of the process that holds it."""

from __future__ import annotations

import os

from agent_board.board.system.processes import command_line
from agent_board.hooks.agents.codex.rollout import is_locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.recording.event import Event

_TAKE_VALUE = (
    *("-c", "--config", "--enable", "--disable", "--remote", "--remote-auth-token-env", "--env"),
    *("-i", "--image", "-m", "--model", "--local-provider", "-p", "--profile", "-s", "--sandbox"),
    *("-C", "--cd", "--add-dir", "-a", "--ask-for-approval"),
)


def describe_host(event: Event, pid: int) -> None:
    """A hook's parent is one session's own process, or a server that many sessions share."""
    program, *args = command_line(pid) or [""]
    if os.path.basename(program).startswith("codex"):
        shared = "app-server" in args or "mcp-server" in args
        event["pid"] = 0 if shared else pid
        if shared:
            event["server"] = pid
        event["locked"] = is_locked(event["transcript"], event["session"])
        event["headless"] = not shared and _subcommand(args) in ("exec", "e", "review")
        event["attended"] = "--managed-daemon" in args if shared else not event["headless"]


def _subcommand(args: list[str]) -> str:
    pairs = zip(["", *args], args, strict=False)
    return next(
        (word for before, word in pairs if word[:1] != "-" and before not in _TAKE_VALUE), ""
    )
