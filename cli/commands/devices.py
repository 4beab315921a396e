"""`agent-board devices`: list the devices that are paired with the page, or revoke them."""

from __future__ import annotations

import argparse
import time

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import local_date, utc_text
from agent_board.board.store.settings import read_settings
from agent_board.board.views.text import table
from agent_board.cli.wording import print_json, words_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.language import Words
    from agent_board.board.system.paths import Paths
    from agent_board.board.views.page.devices import Device


def configure(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--json", action="store_true", help="print them as JSON")
    action.add_argument("--revoke", metavar="DEVICE", help="a unique part of its id or name")
    action.add_argument("--revoke-all", action="store_true", help="revoke every device")


def run(args: argparse.Namespace, paths: Paths) -> int:
    from agent_board.board.views.page.devices import Devices

    words, devices = words_for(paths, args.lang, "phone"), Devices(paths)
    listed = devices.listed()
    if args.json:
        print_json(devices=list(map(_described, listed)))
    elif not listed and args.revoke is None:
        print(words["noDevices"])
    elif args.revoke_all or args.revoke is not None:
        chosen = listed if args.revoke_all else [_named(listed, args.revoke, words, paths)]
        devices.revoke([device.id for device in chosen])
        for device in chosen:
            print(words.say("nowRevoked", name=clean(device.name), id=clean(device.id)))
    else:
        print(_table(listed, words, paths))
    return 0


def _named(listed: list[Device], part: str, words: Words, paths: Paths) -> Device:
    wanted = part.strip().casefold()
    found = [each for each in listed if wanted in (each.id, each.name.casefold())] or [
        each for each in listed if each.id.startswith(wanted) or wanted in each.name.casefold()
    ]
    if not (wanted and found):
        raise BoardError(words.say("noSuchDevice", name=part))
    if found[1:]:
        raise BoardError(f"{words['whichDevice']}\n{_table(found, words, paths)}")
    return found[0]


def _table(listed: list[Device], words: Words, paths: Paths) -> str:
    page_url = read_settings(paths.settings).get("page_url")

    def columns(device: Device) -> tuple[str, ...]:
        return (
            clean(device.id),
            clean(device.name),
            words.say("pairedOn", date=local_date(device.paired_at)),
            words.say("lastConnected", age=words.age(device.connected_at, time.time())),
            words.say("onlyAt", url=clean(device.page_url)) if device.page_url != page_url else "",
        )

    return table(list(map(columns, listed)))


def _described(device: Device) -> dict[str, str]:
    return {
        "id": device.id,
        "name": device.name,
        "pageUrl": device.page_url,
        "pairedAt": utc_text(device.paired_at),
        "lastConnectedAt": utc_text(device.connected_at),
    }
