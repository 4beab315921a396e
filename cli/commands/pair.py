"""`agent-board pair`: show a code that admits one device to the page, and wait for that device."""

import argparse
import io
import sys
import time

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import MINUTE
from agent_board.board.store.settings import read_settings
from agent_board.board.system.paths import Paths
from agent_board.board.system.signals import unwind_when_ended
from agent_board.cli.wording import words_for
from agent_board.hooks.agents.shared.registry import inside_agent

_POLL_SECONDS = 0.2
# The blocks are the code's light parts. Fixed colours, since a theme could invert or dull them.
_WHITE_ON_BLACK = "\x1b[38;5;231;48;5;16m{}\x1b[0m"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", default="", help="what to call it in the list")


def run(args: argparse.Namespace, paths: Paths) -> int:
    from agent_board.board.views.page.access import served
    from agent_board.board.views.page.devices import CODE_SECONDS, Devices

    words = words_for(paths, args.lang, "phone")
    if inside_agent() or not sys.stdout.isatty():
        raise BoardError(words["pairAtTerminal"])
    if not (page_url := read_settings(paths.settings).get("page_url")):
        raise BoardError(words.say("noPageUrl", file=paths.settings))
    if not (access := served(paths)):
        raise BoardError(words["notServed"])
    unwind_when_ended()
    devices = Devices(paths)
    with devices.offering(args.name) as (code, device_id):
        print(_qr_code(f"{page_url}/#pair={code}"))
        print(words.say("scanIt", url=page_url, code=code, minutes=CODE_SECONDS // MINUTE))
        print(words.say("proxyTo", address=access.address), flush=True)
        while devices.is_offered(device_id):
            time.sleep(_POLL_SECONDS)
    if not (device := devices.find(device_id)):
        raise BoardError(words["codeExpired"])
    print(words.say("nowPaired", name=device.name, id=device.id))
    return 0


def _qr_code(link: str) -> str:
    import segno

    drawn = io.StringIO()
    segno.make_qr(link).terminal(drawn, border=2, compact=True)
    return "\n".join(map(_WHITE_ON_BLACK.format, drawn.getvalue().splitlines()))
