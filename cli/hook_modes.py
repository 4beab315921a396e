"""The hook entry points as a script calls them: with the board of its flags and environment."""

import os
import sys

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.store.settings import locate
from agent_board.hooks import handling
from agent_board.hooks.agents.shared.call import Call, is_disabled, option
from agent_board.hooks.watching import start_from_command

_REPORT_FLAGS = ("--codex-report", "--agent", "--session", "--progress-file", "--lang")


def run_hook_mode(argv: list[str]) -> int:
    """Only a bad explicit report exits 1, since its caller wants to know."""
    if is_disabled(os.environ) and ("--codex-report" in argv or sys.stdin.isatty()):
        return 0
    try:
        if sys.stdin.isatty():
            raise BoardError("a hook mode reads one JSON object on standard input")
        call = Call(locate(option(argv, "--progress-file")), argv, os.getppid())
    except (BoardError, OSError) as error:
        print(f"agent-board: {reason_of(error)}", file=sys.stderr)
        return int("--codex-report" in argv)
    status = _record(call, argv)
    start_from_command(call.paths)
    return status


def _record(call: Call, argv: list[str]) -> int:
    if "--codex-report" not in argv:
        return handling.run_hook(call)
    payload = handling.read_payload()
    if not handling.is_explicit_report(call, payload):
        return handling.run_hook(call, payload)
    for word in argv:
        if word.startswith("--") and word.partition("=")[0] not in _REPORT_FLAGS:
            raise BoardError(
                f"unknown argument {word!r}; a report takes {', '.join(_REPORT_FLAGS[1:])}"
            )
    handling.record_explicit_report(call, payload)
    return 0
