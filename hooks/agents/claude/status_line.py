"""Keeping the usage windows that Claude Code gives to a status line, and to nothing else.

An idle session repeats its last reading at every refresh, so a reading is dated by the session's
last request to the model, and never replaces a newer one.
"""

from __future__ import annotations

import os
import time

from agent_board.board.core.parsing import parse_json
from agent_board.board.core.times import MINUTE
from agent_board.board.meters.accounts import read_account, usage_windows, write_account
from agent_board.board.system.files import list_folder, modified_at
from agent_board.hooks.agents.shared.call import is_disabled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import UsageWindow
    from agent_board.board.system.paths import Paths
    from agent_board.hooks.recording.event import Payload

_AGENT = "claude"
_MINUTES = {"five_hour": 300, "seven_day": 10_080}
_RENEWAL = 5 * MINUTE  # before an unchanged reading is written again, with its new time


def keep_windows(paths: Paths, given: bytes) -> None:
    """Whatever goes wrong, the status line is not to suffer."""
    try:
        if not is_disabled(os.environ):
            _keep(paths, parse_json(given))
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError, OSError):
        pass


def _keep(paths: Paths, payload: Payload) -> None:
    limits = ((minutes, payload["rate_limits"].get(key) or {}) for key, minutes in _MINUTES.items())
    windows = usage_windows(
        *((minutes, each.get("used_percentage"), each.get("resets_at")) for minutes, each in limits)
    )
    if not windows:
        return
    transcript, now = payload.get("transcript_path") or "", time.time()
    folder = _config_folder(transcript)
    known = read_account(paths, _AGENT, folder)
    if not known or known["at"] > now:  # The clock has been set back.
        at = _requested_at(transcript) or now
    elif windows == known["windows"]:
        due = known["at"] + _RENEWAL
        if now < due or (at := _requested_at(transcript)) < due:
            return
    elif (at := _requested_at(transcript)) < known["at"]:
        # The request's row may not be written yet, and a session can be told to keep none.
        if not _is_later(windows, known["windows"]):
            return
        at = known["at"] if at else now
    reading = min(at, now)
    write_account(
        paths, {"agent": _AGENT, "folder": folder, "name": "", "at": reading, "windows": windows}
    )


def _config_folder(transcript: str) -> str:
    """The transcript is CONFIG/projects/PROJECT/ID.jsonl."""
    above, name = os.path.split(os.path.dirname(os.path.dirname(transcript)))
    if name != "projects":
        above = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    return os.path.realpath(above)


def _requested_at(transcript: str) -> float:
    """Its subagents' requests bring new readings too. 0 if none is recorded."""
    from agent_board.hooks.agents.shared.gauges import read_gauge

    folder = f"{transcript.removesuffix('.jsonl')}/subagents"
    delegated = (modified_at(f"{folder}/{name}") for name in list_folder(folder, ".jsonl"))
    return max([read_gauge(_AGENT, transcript).get("at", 0), *delegated])


def _is_later(windows: list[UsageWindow], known: list[UsageWindow]) -> bool:
    """Within one window, use only grows."""
    before = {each["minutes"]: (each["resetsAt"], each["percent"]) for each in known}
    pairs = [((w["resetsAt"], w["percent"]), before.get(w["minutes"], (0, 0))) for w in windows]
    return all(new >= old for new, old in pairs) and any(new > old for new, old in pairs)
