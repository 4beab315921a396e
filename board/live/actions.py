"""All that a person can do to the board as it changes. Both live views are built on it.

    async with board:
        async for state in board.changes():
            ...

An action raises BoardError, in words fit to show, when it did nothing, or when another machine
was cut off before it answered.
"""

import asyncio
import inspect
import os
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import wraps
from sqlite3 import Connection
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

from annotated_types import Interval

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.core.shapes import Session, TaskChange, TaskFields
from agent_board.board.core.times import date_before
from agent_board.board.document import DocumentWriter
from agent_board.board.editing import filed, hand_kept
from agent_board.board.editing.changes import described, described_undoing
from agent_board.board.editing.choosing import by_key
from agent_board.board.editing.undoing import undo
from agent_board.board.index.search import DEFAULT_HITS, MOST_HITS, search
from agent_board.board.index.usage import MOST_DAYS, usage_report, with_every_day
from agent_board.board.index.view_types import Grouping, Indexing, SearchResults, UsageReport
from agent_board.board.language import Words
from agent_board.board.listing import listed_card
from agent_board.board.live.archived import ArchivedTask, archived_tasks
from agent_board.board.live.updates import UpdatingBoard
from agent_board.board.meters.wording import session_meters
from agent_board.board.model.rows import Card, Row
from agent_board.board.reader import Past
from agent_board.board.replies.deliveries import Outcome, Reply, Via
from agent_board.board.replies.directing import SETTLED_SHOWN, Controls, SentInstruction
from agent_board.board.replies.resuming import Resumed
from agent_board.board.replies.whole_request import WholeRequest
from agent_board.board.schema import FinishedTask
from agent_board.board.sessions.changes import changes_of
from agent_board.board.sessions.detail import edited_line, session_detail
from agent_board.board.sessions.lookup import (
    NoSuchSessionError,
    find_session,
    session_named,
    session_of,
)
from agent_board.board.store.marks import change_marks
from agent_board.board.view_types import Changed, Changes, ListedCard, SessionDetail

if TYPE_CHECKING:
    from agent_board.board.editing.choosing import Chooser

Limit = Annotated[int, Interval(ge=1, le=MOST_HITS)]
Days = Annotated[int, Interval(ge=1, le=MOST_DAYS)]
T = TypeVar("T")
A = TypeVar("A", bound=Callable[..., Awaitable[object]])


def _on_its_machine(action: A) -> A:
    """Its first argument is an id from the listing. If that is another machine's, it runs there."""
    signature = inspect.signature(action)

    @wraps(action)
    async def route(*args: Any, **keywords: Any) -> object:
        bound = signature.bind(*args, **keywords)
        bound.apply_defaults()
        board, name, *_ = bound.args
        for remote in board._services.remotes:
            if remote.owns(name):
                del bound.arguments["self"]
                return await remote.act(action.__name__, **bound.arguments)
        return await action(*args, **keywords)

    return cast(A, route)


class LiveBoard(UpdatingBoard):
    @_on_its_machine
    async def whole_request(self, card_id: str) -> WholeRequest:
        return await self._in_thread(
            lambda: self._services.replies.whole_request(self._card(card_id))
        )

    @_on_its_machine
    async def reply(self, card_id: str, reply: Reply, token: str = "") -> Outcome:
        """`token` is that of the whole request that the person saw."""

        return await self._answer(
            card_id, lambda card: self._services.replies.send(card, reply, token)
        )

    @_on_its_machine
    async def say_yes(self, card_id: str, via: Via = "command", reply_id: str = "") -> Outcome:
        say_yes, reply = self._services.replies.say_yes, Reply(via=via, id=reply_id or Reply().id)
        return await self._answer(card_id, lambda card: say_yes(card, reply))

    @_on_its_machine
    async def controls(self, name: str) -> Controls:
        return await self._in_thread(lambda: self._directing.controls(name))

    @_on_its_machine
    async def send(
        self, name: str, text: str, mode: str = "", via: Via = "command", message_id: str = ""
    ) -> Outcome:
        send = self._directing.send
        return await self._act(lambda: send(name, text, mode, via, message_id))

    @_on_its_machine
    async def take_back(self, message_id: str) -> str:
        return await self._act(lambda: self._directing.take_back(message_id))

    @_on_its_machine
    async def stop(self, name: str, turn: str = "") -> Outcome:
        return await self._act(lambda: self._directing.stop(name, turn))

    @_on_its_machine
    async def resume(self, name: str) -> Resumed:
        return await self._in_thread(lambda: self._resuming.in_new_window(name))

    @_on_its_machine
    async def outcome(self, card_id: str, reply_id: str) -> Outcome:
        return await self._in_thread(lambda: self._services.replies.outcome(card_id, reply_id))

    @_on_its_machine
    async def answered_by(self, card_id: str) -> str:
        return await self._in_thread(lambda: self._services.replies.answered_by(card_id))

    @_on_its_machine
    async def dismiss(self, card_id: str) -> None:
        await self._act(lambda: self._services.replies.set_dismissed(self._card(card_id), True))

    @_on_its_machine
    async def restore(self, card_id: str) -> None:
        """Undo a dismissal."""

        def restore() -> None:
            replies = self._services.replies
            for card in replies.dismissed(self._read_now().board):
                if card.id == card_id:
                    return replies.set_dismissed(card, False)
            raise _GoneError(self.words["cannotUndo"])

        await self._act(restore)

    @_on_its_machine
    async def mark_read(self, review_id: str, *, read: bool = True) -> None:
        """By a row's `reviewId`, so that a turn that the person has not seen stays unread."""

        def mark() -> None:
            if not review_id or all(
                row.review_id != review_id for row in self._read_now().board.rows
            ):
                raise _GoneError(self.words["rowGone"])
            change_marks(self.paths, **{"add" if read else "drop": [review_id]})

        await self._act(mark)

    async def add(
        self, project: str, title: str, *, steps: Sequence[str] = (), due: str = "", note: str = ""
    ) -> str:
        """Returns its title, which is not all of `title` if that was a checklist."""
        return await self._act(
            lambda: hand_kept.add_task(
                self.paths, project, title, time.time(), steps=steps, due=due, note=note
            )
        )

    @_on_its_machine
    async def tick(self, key: str, step: tuple[int, str] | None = None) -> Changed:
        """Tick all of a hand-kept task, or one step: its index and its text, both as listed."""
        return await self._change(
            lambda now: hand_kept.tick(self.paths, self._task(key, step), now)
        )

    @_on_its_machine
    async def untick(self, key: str, step: tuple[int, str] | None = None) -> Changed:
        untick = hand_kept.untick
        return await self._change(lambda now: untick(self.paths, self._task(key, step), now))

    @_on_its_machine
    async def task_fields(self, key: str) -> TaskFields:
        """For `edit`. They are the person's own words, whole and unmasked."""
        read = hand_kept.read_fields
        return await self._in_thread(lambda: read(self.paths, by_key(key), time.time())[0])

    @_on_its_machine
    async def edit(self, key: str, was: TaskFields, new: TaskFields) -> Changed:
        return await self._change(
            lambda now: hand_kept.edit(self.paths, by_key(key), was, new, now)
        )

    @_on_its_machine
    async def remove(self, key: str) -> Changed:
        return await self._change(lambda now: filed.remove(self.paths, by_key(key), now))

    @_on_its_machine
    async def archive(self, key: str) -> Changed:
        observe = self._services.observe
        return await self._change(lambda now: filed.archive(self.paths, key, now, observe))

    async def restore_task(self, key: str) -> Changed:
        """By its key in `archived`."""
        return await self._change(lambda now: filed.restore(self.paths, key, now))

    @_on_its_machine
    async def undo(self, change_id: str) -> str:
        """Returns what was undone, in words."""
        observe = self._services.observe
        change = await self._act(lambda: undo(self.paths, change_id, time.time(), observe))
        return _shown(described_undoing(change, self.words))

    @_on_its_machine
    async def resume_command(self, key: str) -> str:
        command = await self._in_thread(lambda: self._services.resume_command(self._session(key)))
        if not command:
            raise BoardError(self.words["noResume"])
        return command

    @_on_its_machine
    async def jump(self, key: str) -> None:
        await self._in_thread(lambda: self._services.jump_to(self._session(key)))

    @_on_its_machine
    async def session(self, name: str, turns: int = 1) -> SessionDetail:
        def read() -> SessionDetail:
            writer, row = self._session_now(name)
            services, session = self._services, session_of(row)
            gauge, total = services.gauges.gauge_of(session), services.total_of(session)
            meters = session_meters(writer, gauge, total)
            return session_detail(self.paths, writer, row, services.transcripts, meters, turns)

        return await self._in_thread(read)

    @_on_its_machine
    async def diff(self, name: str) -> Changes:
        return await self._in_thread(
            lambda: changes_of(*self._session_now(name), self._services.transcripts)
        )

    async def edited(self, name: str) -> str:
        return await self._in_thread(
            lambda: edited_line(*self._session_now(name), self._services.transcripts)
        )

    async def find(self, word: str, closed: bool = False) -> str:
        """The name of the session that a command's SESSION means."""

        def find() -> str:
            words = Words(self.words.lang, "sessions")
            try:
                row = find_session(self._read_now().board, word, words, closed=closed)
            except NoSuchSessionError:
                if closed and (name := self._resuming.find_archived(word)):
                    return name
                raise
            return name_of(session_of(row))

        return await self._in_thread(find, keep_lines=True)

    async def outbox(self, name: str, settled: int | None = SETTLED_SHOWN) -> list[SentInstruction]:
        return await self._in_thread(lambda: self._directing.outbox(name, settled))

    async def instruction_outcome(self, message_id: str) -> Outcome:
        return await self._in_thread(lambda: self._directing.outcome(message_id))

    async def dismissed(self) -> list[ListedCard]:
        def read() -> list[ListedCard]:
            writer = self._read_now()
            cards = self._services.replies.dismissed(writer.board)
            return [listed_card(writer, card) for card in cards]

        return await self._in_thread(read)

    async def archived(self) -> list[ArchivedTask]:
        def read() -> list[ArchivedTask]:
            board = self._shown or self._read_now().board
            home = os.path.expanduser("~")
            return archived_tasks(self.paths, DocumentWriter(board, self.words, home, self.project))

        return await self._in_thread(read)

    async def history(self, days: int) -> list[FinishedTask]:
        def read() -> list[FinishedTask]:
            with self._reading:  # A reading of its own would hold every file in memory twice.
                board, sessions = self._read_now().board, self._reader.sessions
                if self._reader.error:
                    raise BoardError(self.words.reason(self._reader.error))
            writer = DocumentWriter(board, self.words, os.path.expanduser("~"), self.project)
            return Past(self.paths, writer, sessions, days).finished()

        return await self._in_thread(read)

    async def search(
        self,
        query: str,
        limit: Limit = DEFAULT_HITS,
        *,
        project: str = "",
        agent: str = "",
        listed: Sequence[str] = (),
    ) -> SearchResults:
        """Of this machine, less what is `listed`. While the results have `indexing`, ask again.

        The summary says that nothing matches only when everything was read, and nothing does.
        """

        def read() -> SearchResults:
            words, home = Words(self.words.lang, "search"), os.path.expanduser("~")
            board = self._shown or self._read_now().board
            writer = DocumentWriter(board, words, home, self.project or project)
            found, indexing, failures = self._from_index(
                lambda db: search(db, self.paths, writer, query, limit, agent=agent, listed=listed),
                words,
                query,
            )
            summary, notices = found["summary"], found["notices"] + failures
            if not found["hits"]:
                if listed or indexing or notices or self.state["error"]:
                    summary = ""
                elif self._services.remotes:
                    summary = words["noHitsHere"]
                elif project or agent or self.project:
                    summary = words["noHitsNarrowed"]
            return {**found, "summary": summary, "notices": notices, "indexing": indexing}

        return await self._in_thread(read)

    async def usage(
        self, days: Days | None = None, by: Grouping = "day", project: str = ""
    ) -> UsageReport:
        """As `search`. By day, each of the `days` has a row. Without them, it is all time."""

        def read() -> UsageReport:
            words, now = Words(self.words.lang, "search"), time.time()
            since = date_before(now, days - 1) if days else None
            report, indexing, failures = self._from_index(
                lambda db: usage_report(db, words, by, since, self.project or project), words
            )
            notes = report["notes"] if report["rows"] or not indexing else []
            report = {**report, "notes": notes + failures, "indexing": indexing}
            return with_every_day(report, days, now) if days and by == "day" else report

        return await self._in_thread(read)

    def _from_index(
        self, work: Callable[[Connection], T], words: Words, query: str = ""
    ) -> tuple[T, Indexing | None, list[str]]:
        index = self._services.index
        found, indexing = index.read(work, words, query)
        failure = _shown(words.say("indexFailed", reason=index.failure))
        return found, indexing, [failure] * bool(index.failure)

    async def _in_thread(self, work: Callable[[], T], *, keep_lines: bool = False) -> T:
        try:
            return await asyncio.to_thread(work)
        except (BoardError, OSError) as error:
            reason = self.words.reason(error)
            lines = reason.splitlines() if keep_lines else [reason]
            raise BoardError("\n".join(map(_shown, lines))) from None

    async def _act(self, action: Callable[[], T]) -> T:
        """By the time that it returns, `state` shows what it did, or why it could not."""
        try:
            return await self._in_thread(action)
        finally:
            await self.refresh()

    async def _change(self, make: Callable[[float], TaskChange]) -> Changed:
        change = await self._act(lambda: make(time.time()))
        if len(change.get("steps", ())) > 1:
            change = {**change, "steps": []}  # The title speaks for them all.
        return {"id": change["id"], "message": _shown(described(change, self.words)[0])}

    def _task(self, key: str, step: tuple[int, str] | None) -> "Chooser":
        if not step:
            return by_key(key)
        index, listed = step
        with self._reading:
            writer = self._read_now()
            steps = self._row(key, writer).steps
            if not 0 <= index < len(steps) or writer.text(steps[index]["text"]) != listed:
                raise _GoneError(self.words["rowGone"])
        return by_key(key, steps[index])

    def _session_now(self, name: str) -> tuple[DocumentWriter, Row]:
        """As `state` shows it. The writer is its own, since a transcript or git may take long."""
        board = self._shown or self._read_now().board
        words = Words(self.words.lang, "sessions")
        writer = DocumentWriter(board, words, os.path.expanduser("~"))
        return writer, session_named(self.paths, board, name, words)

    async def _answer(self, card_id: str, send: Callable[[Card], Outcome]) -> Outcome:
        def answer() -> Outcome:
            try:
                card = self._card(card_id)
            except _GoneError:
                return self._services.replies.too_late(card_id)
            return send(card)

        return await self._act(answer)

    def _card(self, card_id: str) -> Card:
        board = self._read_now().board
        for card in (*board.cards, *board.questions):
            if card.id == card_id:
                return card
        raise _GoneError(self.words["cardGone"])

    def _row(self, key: str, writer: DocumentWriter) -> Row:
        for row in (*writer.board.rows, *(card.row for card in writer.board.cards)):
            if row.key == key:
                return row
        raise _GoneError(self.words["rowGone"])

    def _session(self, key: str) -> Session:
        if session := self._row(key, self._read_now()).session:
            return session
        raise BoardError(self.words["noSession"])


def _shown(text: str) -> str:
    return clean(text, os.path.expanduser("~"))


class _GoneError(BoardError):
    """What the person acted on is not on a fresh reading."""
