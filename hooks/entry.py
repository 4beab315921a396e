"""Where the launcher starts a hook."""

import os
import sys

from agent_board.board.starting import start_quickly


def launch() -> None:
    start_quickly()
    from agent_board.hooks.handling import run_launched

    status = run_launched(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(status)  # Skips tearing the interpreter down, a tenth of a hook's time.
