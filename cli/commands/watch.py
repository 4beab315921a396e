"""`--watch`: the live board in this terminal."""

import argparse
import os
import sys

from agent_board.board.core.errors import BoardError
from agent_board.board.core.invisible import visible
from agent_board.board.live.actions import LiveBoard
from agent_board.board.system.paths import Paths
from agent_board.board.system.streams import show_one_terminal
from agent_board.board.views.terminal.app import BoardApp
from agent_board.cli.live_board import live_board

CATALOGUES = ("sessions", "terminal", "past")  # For a key that two have, the later one wins.
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"
_LIGHT_BACKGROUNDS = ("7", "15")


def run(args: argparse.Namespace, paths: Paths) -> int:
    return watch(live_board(args, paths, *CATALOGUES), bell=True)


def watch(board: LiveBoard, *, bell: bool) -> int:
    # Textual draws on standard error.
    terminal = sys.stderr
    if not (sys.stdin.isatty() and terminal.isatty()):
        raise BoardError(
            "the terminal board needs a terminal; --serve opens the board in a browser"
        )
    show_one_terminal()

    def send(sequence: str) -> None:
        terminal.write(sequence)
        terminal.flush()

    dark = os.environ.get("COLORFGBG", "").rpartition(";")[2] not in _LIGHT_BACKGROUNDS
    app = BoardApp(board, lambda title: send(f"\x1b]2;{title}\a"), dark=dark)
    if bell:
        board.alerts.bell = app.ring
    send(_SAVE_TITLE)
    try:
        app.run()
    finally:
        send(_RESTORE_TITLE)
        for draft in filter(str.strip, app.view.drafts.values()):
            send(f"{board.words['unsent']}\n{visible(draft)}\n")
    return app.return_code or 0
