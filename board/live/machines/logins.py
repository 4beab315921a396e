"""Spacing out the logins to one host, among all of the board's processes.

A firewall such as `ufw limit` blocks an address at six logins in 30 seconds.
"""

import time
from contextlib import suppress

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.live.machines.connection import is_shared
from agent_board.board.store import records
from agent_board.board.system.locks import Lock
from agent_board.board.system.paths import Paths

WINDOW_SECONDS = 32
MOST_WHEN_ASKED = 5
MOST_UNASKED = 3  # which leaves room for the person's own ssh


def claim_login(paths: Paths, host: str, most: int) -> float:
    """0 if it may go ahead, and then it is counted; else the seconds until it is worth asking."""
    file, wait = f"{paths.data}/logins/{digest(host)}.json", 0.0
    with suppress(BoardError, OSError), Lock(f"{file}.lock", 5):  # A full disk hides no host.
        now = time.time()
        recent = sorted(at for at in _logins(file) if 0 <= now - at < WINDOW_SECONDS)
        if len(recent) < most:
            records.write_record("logins", file, {"at": [*recent, now]})
        else:
            wait = recent[-most] + WINDOW_SECONDS - now
    return 0.0 if wait and is_shared(host) else wait


def _logins(file: str) -> list[float]:
    try:
        return list(map(float, (records.read_record("logins", file) or {})["at"]))
    except (BoardError, LookupError, TypeError, ValueError, OverflowError):
        return []
