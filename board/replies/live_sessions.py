"""A session as it is at this moment, and sending it a message."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import labelled, name_of
from agent_board.board.language import Words
from agent_board.board.model.rows import Card, Row
from agent_board.board.model.session_rows import SessionStatus, session_rows
from agent_board.board.reader import evidence_about
from agent_board.board.replies.deliveries import Reply, attempt
from agent_board.board.replies.routes import Route, UndeliverableError
from agent_board.board.replies.terminals import Terminals
from agent_board.board.store.sidecars import Sidecar
from agent_board.board.system.paths import Paths
from agent_board.board.system.processes import is_alive

if TYPE_CHECKING:
    from agent_board.board.core.delivery import Mode
    from agent_board.board.core.shapes import Evidence, Session


class LiveSessions:
    """`routes` are by agent."""

    def __init__(
        self, paths: Paths, routes: Mapping[str, Route], observe: Callable[[Session], Evidence]
    ) -> None:
        self._paths = paths
        self._routes = routes
        self._observe = observe

    def route(self, session: Session) -> Route:
        return self._routes.get(session["agent"]) or Route(self._paths)

    def evidence(self, session: Session) -> Evidence:
        return evidence_about(session, self._observe)

    def status(self, session: Session) -> SessionStatus:
        return SessionStatus(session, self.evidence(session), time.time())

    def current(self, name: str) -> Session | None:
        """Caught up with its agent's records. It has an `endedAt` if it is known to be closed."""
        session = (
            Sidecar(self._paths, name).load() if "/" not in name and name.isprintable() else None
        )
        if not session:
            return None
        if has_ended(session):
            session = self.route(session).reopened(session) or session
        evidence = self.evidence(session)
        session = evidence.get("session", session)
        if evidence.get("alive") is False:
            return {**session, "endedAt": session["endedAt"] or session["updated"]}
        return session

    def past(self, name: str) -> Session | None:
        """A session that has left the board, and that only the index knows."""
        from agent_board.board.index.past_sessions import past_session

        return past_session(self._paths, name)

    def row(self, session: Session, words: Words) -> Row:
        """The row of the session's latest task, or a placeholder if it has no task yet."""
        if rows := session_rows(session, {}, words, time.time()):
            return rows[-1]
        row = Row(name_of(session), session["agent"], session["project"], "", [])
        row.session = session
        return row

    def jump_to(self, session: Session) -> None:
        from agent_board.board.system import tmux  # Slow to import.

        try:
            found = Terminals() if session["endedAt"] else self.route(session).terminals(session)
        except UndeliverableError as error:
            raise tmux.NoPaneError(str(error)) from None
        tmux.jump_to(found.pids, found.shows_it)

    def is_typed_in(self, session: Session, seconds: float) -> bool:
        """Whether the person has just typed in its tmux pane. False wherever that is not known."""
        from agent_board.board.system import tmux

        try:
            found = Terminals() if has_ended(session) else self.route(session).terminals(session)
            return tmux.is_typed_in(found.pids, found.shows_it, seconds)
        except (UndeliverableError, BoardError):
            return False

    def takes_messages(self, session: Session) -> bool:
        return not has_ended(session) and self.route(session).can_tell(session)

    def send_message(self, session: Session | None, message_id: str, text: str) -> None:
        """Its prompt hook settles the receipt with that id. Raises as `Route.tell` does."""
        if not session or not self.takes_messages(session):
            raise UndeliverableError("the session takes no messages now")
        self.route(session).tell(session, labelled(message_id, text))

    def instruct(self, session: Session, card: Card, reply: Reply, mode: Mode) -> None:
        """`card` comes onto the board if the instruction is lost. Raises as `attempt` does."""
        route = self.route(session)
        attempt(
            self._paths,
            {card: reply},
            lambda: route.instruct(session, labelled(card.id, reply.text), mode),
            is_message=True,
            mode=mode,
            lost_at_interrupt=mode == "steer" and route.interrupt_strands,
        )

    def withdraw(self, name: str, message_id: str) -> bool:
        """Whether that message was still waiting for the session. Then it will never be read."""
        session = self.current(name)
        return bool(session and self.route(session).withdraw(session, labelled(message_id, "")))


def has_ended(session: Session) -> bool:
    return (
        bool(session["endedAt"]) or is_alive(session["process"] or session.get("server")) is False
    )
