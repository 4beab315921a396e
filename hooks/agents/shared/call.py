"""One run of a hook, and its arguments."""

from __future__ import annotations

from agent_board.board.system.paths import Paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class Call:
    """One run of a hook. argparse is no use here: it is slow, and its exit 2 denies a tool."""

    def __init__(
        self, paths: Paths, args: list[str], parent_pid: int, *, is_launched: bool = False
    ) -> None:
        self.is_launched = is_launched  # by the launcher, so outside any sandbox for commands
        self.paths = paths
        self.args = args
        self.parent_pid = parent_pid
        default = "script" if "--agent-status" in args else "codex"
        self.agent = (option(args, "--agent") or default).lower()
        self.is_borrowed = False  # Another agent ran Claude Code's hook.


def option(args: list[str], name: str) -> str | None:
    for index, word in enumerate(args):
        if word == name and index + 1 < len(args):
            return args[index + 1]
        if word.startswith(f"{name}="):
            return word.partition("=")[2]
    return None


def is_disabled(environment: Mapping[str, str]) -> bool:
    return environment.get("AGENT_BOARD_DISABLE", "") not in ("", "0")
