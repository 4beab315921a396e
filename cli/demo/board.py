"""A sample board, whose agents take answers and instructions and carry on."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from agent_board.board.core.delivery import Mode
from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.core.shapes import Request, Session
from agent_board.board.core.times import DAY, MINUTE, local_date
from agent_board.board.editing.hand_kept import add_task
from agent_board.board.language import Words
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.updates import Services
from agent_board.board.replies.calls import call_of
from agent_board.board.replies.routes import Dialog, DialogAnswer, Route, Stopping
from agent_board.board.replies.sending import Replies
from agent_board.board.store.receipts import acknowledge
from agent_board.board.system.paths import Paths
from agent_board.cli.demo.index import SampleIndex
from agent_board.cli.demo.meters import SampleMeters
from agent_board.cli.demo.sessions import SampleSessions
from agent_board.hooks.agents.shared.registry import describe_call, resume_command
from agent_board.hooks.recording.event import Event
from agent_board.hooks.recording.titles import own_words
from agent_board.templates import read_template

_TURN_SECONDS = 6


class _SampleAgent(Route):
    """Works for a few seconds on whatever it is told."""

    takes_instructions = True

    def __init__(self, paths: Paths, sessions: SampleSessions, last_words: str) -> None:
        super().__init__(paths)
        self._sessions = sessions
        self._last_words = last_words
        self._turns: list[threading.Timer] = []
        self._endings: dict[str, threading.Timer] = {}  # by session id
        self._queued: dict[str, threading.Timer] = {}  # by message

    def can_answer(self, session: Session, request: Request) -> bool:
        return True

    def can_tell(self, session: Session) -> bool:
        return True

    def answer(self, dialog: Dialog, answer: DialogAnswer, label: str) -> bool:
        for edit in call_of(dialog, describe_call).edits if answer.allow else ():
            path = Path(dialog.folder, edit.path)
            if edit.apply:
                text = edit.apply(path.read_text())
                self._sessions.edit(dialog.session["id"], path, text, time.time())
        self._carry_on(dialog.session, {"kind": "tool", "refused": not answer.allow})
        return True

    def obstacle(self, session: Session) -> str:
        return ""

    def can_steer(self, session: Session) -> bool:
        return True

    def instruct(self, session: Session, message: str, mode: Mode) -> None:
        if mode == "queue":
            self._queued[message] = self._later(self.instruct, session, message, "now")
            return
        self._queued.pop(message, None)
        acknowledge(self.paths, name_of(session), message)
        self._carry_on(session, {"kind": "prompt", "text": own_words(message), "relayed": True})

    def withdraw(self, session: Session, label: str) -> bool:
        found = [message for message in list(self._queued) if message.startswith(label)]
        for message in found:
            self._queued.pop(message).cancel()
        return bool(found)

    def stopping(self, session: Session) -> Stopping:
        return "at-once"

    def stop(self, session: Session) -> bool:
        if ending := self._endings.get(session["id"]):
            ending.cancel()
        self._record(session, {"kind": "interrupt"})
        return True

    def close(self) -> None:
        for turn in self._turns:
            turn.cancel()
            turn.join()

    def _carry_on(self, session: Session, event: Event) -> None:
        self._record(session, event)
        if earlier := self._endings.get(session["id"]):
            earlier.cancel()
        ending = {"kind": "turn_end", "text": self._last_words}
        self._endings[session["id"]] = self._later(self._record, session, ending)

    def _record(self, session: Session, event: Event) -> None:
        self._sessions.record(session["agent"], {**event, "session": session["id"]}, time.time)

    def _later(self, action: Callable[..., object], *arguments: object) -> threading.Timer:
        turn = threading.Timer(_TURN_SECONDS, action, arguments)
        self._turns.append(turn)
        turn.start()
        return turn


@contextmanager
def demo_board(words: Words) -> Iterator[LiveBoard]:
    """It lives in a temporary folder, which goes with it, and has no alert channels."""
    texts = json.loads(read_template(f"demo/{words.lang}.json"))
    sample = _translated(json.loads(read_template("demo/board.json")), texts)

    def no_pane(*_: object) -> NoReturn:
        raise BoardError(texts["noPane"])

    with TemporaryDirectory(prefix="demo-") as folder:
        paths = Paths(folder, folder, f"{folder}/progress.md", f"{folder}/index.sqlite")
        sessions = SampleSessions(paths)
        _fill(paths, sessions, sample, time.time())
        meters = SampleMeters(paths, sample, time.time())
        index = SampleIndex(paths, sessions, sample["models"])
        agent = _SampleAgent(paths, sessions, texts["afterAnswer"])
        routes = {session["agent"]: agent for session in sample["sessions"]}
        services = Services(
            Replies(paths, routes, words, describe=describe_call),
            lambda _: {},
            resume_command,
            no_pane,
            sessions,
            meters,
            resume_arguments=no_pane,
            total_of=index.total_of,
            index=index,
        )
        try:
            yield LiveBoard(paths, words, services)
        finally:
            agent.close()
            index.close()


def _translated(value: Any, words: dict[str, str]) -> Any:
    """A string that starts with `$` names a message."""
    if isinstance(value, dict):
        return {key: _translated(each, words) for key, each in value.items()}
    if isinstance(value, list):
        return [_translated(each, words) for each in value]
    return words[value[1:]] if isinstance(value, str) and value.startswith("$") else value


def _fill(paths: Paths, sessions: SampleSessions, sample: dict[str, Any], now: float) -> None:
    for session in reversed(sample["sessions"]):
        sessions.play(session, now - session["minutesAgo"] * MINUTE)
    for task in sample["tasks"]:
        due = local_date(now + task["dueInDays"] * DAY)
        add_task(paths, task["project"], task["title"], now, steps=task["steps"], due=due)
