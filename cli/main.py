"""The `agent-board` command: dispatch, and the one place where errors become exit codes."""

import gc
import os
import sys

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.starting import start_quickly

HOOK_MODES = ("--codex-event", "--codex-report", "--agent-status")
_MAX_MESSAGE = 4000
_INTERRUPTED = 130
_CLOSED_PIPE = 141


def launch() -> int:
    """`main`, as the whole of a process."""
    start_quickly()
    status = main()
    gc.freeze()  # Or the interpreter would search all that was imported for garbage as it exits.
    return status


def main() -> int:
    if not (sys.stdin and sys.stdout and sys.stderr):
        _replace_closed_streams()
    # Boards hold any language, whatever the locale is.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        try:
            return _dispatch(sys.argv[1:])
        finally:
            sys.stdout.flush()  # Here a closed pipe can still be caught.
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE
    except (BoardError, OSError) as error:
        from agent_board.board.core.cleaning import clean

        lines = (clean(line, limit=_MAX_MESSAGE) for line in reason_of(error).splitlines())
        print("agent-board:", "\n".join(lines), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _replace_closed_streams() -> None:
    nowhere = open(os.devnull, "r+", encoding="utf-8")  # noqa: SIM115
    sys.stdin, sys.stdout, sys.stderr = (s or nowhere for s in (sys.stdin, sys.stdout, sys.stderr))


def _dispatch(argv: list[str]) -> int:
    if argv in ([], ["--json"], ["--status"], ["answer"]):
        # Programs run these every few seconds, and argparse would add a fifth to their time.
        from agent_board.cli.show import Query, show
        from agent_board.cli.wording import translated

        try:
            if argv == ["answer"]:
                from agent_board.cli.commands.answer import run_bare

                return run_bare()
            return show(argv[0][2:] if argv else "text", Query())
        except (BoardError, OSError) as error:
            raise translated(error, None) from None
    if any(mode in argv for mode in HOOK_MODES) and {"--json", "--help", "-h"}.isdisjoint(argv):
        from agent_board.cli.hook_modes import run_hook_mode

        return run_hook_mode(argv)
    from agent_board.cli.parser import run_command

    return run_command(argv)
