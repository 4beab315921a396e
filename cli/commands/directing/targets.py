"""Directing a session that may be on another machine."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

from agent_board.board.replies.directing import Directing
from agent_board.cli.commands.directing.naming import session_named
from agent_board.cli.machines.reaching import visit
from agent_board.cli.wiring import sessions_for

if TYPE_CHECKING:
    from argparse import Namespace

    from agent_board.board.language import Words
    from agent_board.board.live.machines.visits import Visit
    from agent_board.board.replies.deliveries import Outcome
    from agent_board.board.replies.directing import SentInstruction
    from agent_board.board.system.paths import Paths


class FarDirecting:
    """The methods of `Directing` that commands use."""

    def __init__(self, far: Visit) -> None:
        self._act = far.act

    def send(self, name: str, text: str, mode: str, *, message_id: str) -> Outcome:
        sending = {"text": text, "mode": mode, "message_id": message_id, "via": "command"}
        return cast("Outcome", self._act("send", name=name, **sending))

    def outcome(self, message_id: str) -> Outcome:
        return cast("Outcome", self._act("instruction_outcome", message_id=message_id))

    def outbox(self, name: str, **limit: int | None) -> list[SentInstruction]:
        return cast("list[SentInstruction]", self._act("outbox", name=name, **limit))

    def take_back(self, message_id: str) -> str:
        return cast(str, self._act("take_back", message_id=message_id))

    def stop(self, name: str) -> Outcome:
        return cast("Outcome", self._act("stop", name=name))


AnyDirecting = Directing | FarDirecting


@contextmanager
def directing_of(args: Namespace, paths: Paths, words: Words) -> Iterator[tuple[AnyDirecting, str]]:
    """With the name of the session that the arguments mean."""
    if args.remote:
        with visit(args, paths, words) as far:
            yield FarDirecting(far), far.act("find", word=args.session)
    else:
        name = session_named(paths, args.session, words)
        yield Directing(paths, sessions_for(paths), words), name
