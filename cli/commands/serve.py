"""`--serve`: start the page's server or find the running one, and open it in a browser."""

import argparse
import asyncio
import errno
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress

from agent_board.board.core.errors import BoardError
from agent_board.board.language import Words
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.channels import fault_in_urls
from agent_board.board.store.settings import read_settings
from agent_board.board.system.desktop import has_display
from agent_board.board.system.files import stamp
from agent_board.board.system.paths import Paths
from agent_board.board.views.page.access import LOOPBACK, Access, last_port
from agent_board.board.views.page.server import serve_page
from agent_board.cli.live_board import live_board

CATALOGUES = ("sessions", "page", "past", "phone")
DEFAULT_PORT = 7627


def run(args: argparse.Namespace, paths: Paths) -> int:
    # Nobody restarts a service, which would go on as it was installed and set up weeks ago.
    is_outdated = outdated_check(paths) if os.environ.get("AGENT_BOARD_SERVICE") else None
    board = live_board(args, paths, *CATALOGUES)
    return serve(board, args, bell=sys.stdout.isatty(), is_outdated=is_outdated)


def outdated_check(paths: Paths) -> Callable[[], bool]:
    settings, install = read_settings(paths.settings), stamp(__file__)

    def is_outdated() -> bool:
        """False while the settings have a typo or an upgrade is half done: a restart would fail."""
        with suppress(BoardError, OSError):
            now = read_settings(paths.settings)
            if now != settings or stamp(__file__) not in (install, None):
                return not fault_in_urls(now)
        return False

    return is_outdated


def serve(
    board: LiveBoard,
    args: argparse.Namespace,
    *,
    bell: bool = False,
    is_outdated: Callable[[], bool] | None = None,
) -> int:
    paths, words = board.paths, board.words
    port = args.port or last_port(paths) or (DEFAULT_PORT if args.port is None else 0)
    listener = _listen(port)
    if not listener:
        running = Access(paths, port)
        if running.is_served():
            _announce(running, words, "alreadyServing")
            if _should_open(args):
                webbrowser.open(running.opener.as_uri())
            return 0
        if args.port is None and port == last_port(paths) and running.page_url():
            raise BoardError(words.say("proxysPortTaken", port=port))
        if args.port or not (listener := _listen(0)):
            raise BoardError(words.say("portTaken", port=port))
        print(words.say("otherPort", port=port))
    access = Access(paths, listener.getsockname()[1])
    if bell:
        board.alerts.bell = _ring

    def ready() -> None:
        _announce(access, words, "serving")
        if _should_open(args):  # Some browsers' commands return only when the window closes.
            threading.Thread(
                target=webbrowser.open, args=(access.opener.as_uri(),), daemon=True
            ).start()

    with listener, suppress(KeyboardInterrupt):
        asyncio.run(serve_page(board, access, listener, ready, is_outdated))
    return 0


async def _ring() -> None:
    """In a thread, since a terminal that Ctrl-S has stopped would stop the page too."""
    await asyncio.to_thread(os.write, sys.stdout.fileno(), b"\a")


def _listen(port: int) -> socket.socket | None:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return None
        raise
    # Connections inherit this. asyncio sets it only on sockets that it made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(access: Access, words: Words, message: str) -> None:
    """Anything but a terminal may be a log, which must not get the key."""
    access.publish()
    if sys.stdout.isatty():
        print(words.say(message, address=access.link), flush=True)
    else:
        print(words.say(message, address=access.address))
        print(words.say("keyIsIn", file=access.opener), flush=True)


def _should_open(args: argparse.Namespace) -> bool:
    """Without a display, `webbrowser` would hand this terminal to a text browser."""
    return not args.no_open and (has_display() or bool(os.environ.get("BROWSER")))
