"""Gemini CLI's `logs.json`: all that was typed in the terminals of one project.

A process logs under the id of the session that it started with, whichever it has open by now.
"""

from __future__ import annotations

import os

from agent_board.board.core.parsing import parse_json
from agent_board.board.core.times import parse_time
from agent_board.board.system.files import read_bytes

CLEARING = ("/clear", "/new")
BROWSING = ("/resume", "/chat")  # They open a list of sessions, from which one may be picked.
_QUITTING = ("/quit", "/exit")
_CLEARING_SECONDS = 10


class Typed:
    def __init__(self, first_session: str, at: float, text: str) -> None:
        self.first_session = first_session
        self.at = at
        self.text = text
        self.clears = text.partition(" ")[0] in CLEARING
        self.leaves = self.clears or text.partition(" ")[0] in _QUITTING
        self.may_leave = self.clears or text in BROWSING

    def began(self, born: float) -> bool:
        """Whether a session that was begun at that time may be the one that this asked for."""
        return self.clears and 0 <= born - self.at < _CLEARING_SECONDS


def read_typed(chats: str) -> list[Typed] | None:
    """Oldest first; None if it cannot be understood, as while Gemini is rewriting it."""
    try:
        return [
            Typed(each["sessionId"], parse_time(each["timestamp"]) or 0, each["message"].strip())
            for each in parse_json(read_bytes(f"{os.path.dirname(chats)}/logs.json") or b"[]")
        ]
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def header_of(transcript: str) -> tuple[str, float] | None:
    """A session's id, and when it was begun."""
    try:
        with open(transcript, "rb") as file:
            header = parse_json(file.readline(65536))
        born = parse_time(header["startTime"])
        return (str(header["sessionId"]), born) if born else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def typed_in(transcript: str, since: float) -> list[Typed]:
    """What has been typed since then in the terminal that had this session open."""
    typed = read_typed(os.path.dirname(transcript)) or []
    if not (header := header_of(transcript)):
        return []
    ids = {header[0]}
    if not any(each.first_session in ids for each in typed):
        ids.update([each.first_session for each in typed if each.began(header[1])][-1:])
    return [each for each in typed if each.at > since and each.first_session in ids]
