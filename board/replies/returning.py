"""Sending a Story or an Epic back, which needs no card, and telling its session to go on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import session_name
from agent_board.board.language import Words
from agent_board.board.replies.deliveries import Outcome, checked_text, new_reply_id
from agent_board.board.replies.live_sessions import LiveSessions
from agent_board.board.replies.routes import UnconfirmedError, UndeliverableError
from agent_board.board.store.items import find_item, send_back
from agent_board.board.store.settings import replies_are_on
from agent_board.board.system.paths import Paths

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Item, Session


class Returning:
    """An item is named by its key. Each method returns what it did, or raises BoardError."""

    def __init__(self, paths: Paths, sessions: LiveSessions, words: Words) -> None:
        self._paths = paths
        self._sessions = sessions
        self._words = Words(words.lang, "replies")

    def refine(self, key: str, reason: str) -> str:
        if not (reason := checked_text(reason, self._words)):
            raise BoardError(self._words["needsReason"])
        return self._send_back(self._item(key), reason)

    def withdraw(self, key: str) -> str:
        if not (item := self._item(key))["approved"]:
            raise BoardError(self._words.say("notApproved", id=item["id"]))
        return self._send_back(item, "")

    def _item(self, key: str) -> Item:
        if not replies_are_on(self._paths.settings):
            raise BoardError(self._words["off"])
        if not (item := find_item(self._paths, key)) or item["state"] == "closed":
            raise BoardError(self._words["itemGone"])
        return item

    def _send_back(self, item: Item, reason: str) -> str:
        send_back(self._paths, item["key"], reason)
        words, name = self._words, session_name(item["agent"], item["session"])
        did = words.say("didRefine" if reason else "didWithdraw", id=clean(item["id"]))
        if item["state"] == "gate" and not reason:
            return did  # Its card is back, and there is nothing to go on with.
        session = self._sessions.current(name) if item["session"] else None
        outcome = tell_driver(self._sessions, words, session, item, new_reply_id())
        if not outcome.soon:
            return f"{did} {outcome.message}"
        return f"{did} {words['toldLater' if session and session['turn'] == 'running' else 'told']}"


def tell_driver(
    sessions: LiveSessions, words: Words, session: Session | None, item: Item, message_id: str
) -> Outcome:
    """What the person said is in a file by now, so it stands even if nobody can be told."""
    go_on = words.say("continueItem", run=item["run"])
    try:
        sessions.send_message(
            session, message_id, f"{words.say('itemAnswered', id=item['id'])} {go_on}"
        )
    except (UndeliverableError, UnconfirmedError):
        return Outcome("sent", words.say("recorded", run=clean(item["run"])))
    return Outcome("sent", words["sent"], soon=True)
