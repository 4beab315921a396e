"""Another machine's board, kept current and acted on over one connection at a time."""

import asyncio
import shlex
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from agent_board.board.core.cleaning import clean
from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.core.spelling import folded
from agent_board.board.language import Words
from agent_board.board.live.machines.checking import Checker
from agent_board.board.live.machines.connection import (
    Connection,
    CutOffError,
    MismatchError,
    in_terminal_on,
)
from agent_board.board.live.machines.logins import MOST_UNASKED, MOST_WHEN_ASKED, claim_login
from agent_board.board.live.state import LiveState, empty_state
from agent_board.board.replies.deliveries import Outcome
from agent_board.board.store import records
from agent_board.board.system import files
from agent_board.board.system.paths import Paths

PAUSES = (2, 8, 20, 40, 60)  # seconds between attempts; the last one repeats
_PAUSE_IF_DENIED = 200  # fail2ban bans an address at five failed logins in ten minutes.
_STEADY_SECONDS = 60  # After a connection that lasted so long, the pauses start again.
_READING = ("whole_request", "session", "controls", "diff")
_WITH_OUTCOME = ("reply", "say_yes", "send", "stop")


class Remote:
    """In `state`, ids start with the host and a space, unless `own_ids` asks for its own."""

    def __init__(
        self, paths: Paths, host: str, lang: str, project: str | None, *, own_ids: bool = False
    ) -> None:
        self.host = host
        self.is_connected = False
        self._paths = paths
        self._words = Words(lang, "machines")
        self._project = project and folded(project)
        self._prefix = "" if own_ids else f"{host} "
        self._checker = Checker(host, self._prefix)
        self._connection = Connection(host, self._words)
        self._outage_file = f"{paths.data}/unreachable/{digest(host)}.json"
        self.state = _notice_only(self._words.say("connecting", host=host))

    @property
    def doubt(self) -> str:
        """What to say of a card or row that has left the list only because the line is down."""
        return "" if self.is_connected else self._words.say("mayStillWait", host=self.host)

    def owns(self, name: str) -> bool:
        return name.startswith(self._prefix)

    def narrowed(self, listed: list[Any]) -> list[Any]:
        return [each for each in listed if self._project in (None, "", folded(each["project"]))]

    async def follow(self, changed: Callable[[], None]) -> NoReturn:
        most, failures = MOST_WHEN_ASKED, 0
        while True:
            await self.await_turn(most)
            began = time.monotonic()
            reason = await self.stay(changed)
            if time.monotonic() - began > _STEADY_SECONDS:
                failures = 0
            pause = PAUSES[min(failures, len(PAUSES) - 1)]
            await asyncio.sleep(_PAUSE_IF_DENIED if "Permission denied (" in reason else pause)
            most, failures = MOST_UNASKED, failures + 1

    async def await_turn(self, most: int, tell: Callable[[str], None] = lambda _: None) -> None:
        while wait := await asyncio.to_thread(claim_login, self._paths, self.host, most):
            tell(self._words.say("awaitingLogin", host=self.host, n=int(wait) + 1))
            await asyncio.sleep(wait)

    async def stay(self, changed: Callable[[], None]) -> str:
        """One login, until it is lost. Then nothing is listed, as it may no longer be true."""

        async def take_frame(frame: object) -> None:
            try:
                state = await asyncio.to_thread(self._checker.frame, frame)
            except ValueError:
                raise BoardError(self._words["notABoard"]) from None
            if not self.is_connected:
                with suppress(OSError):
                    files.remove(self._outage_file)
            shelves = {name: self.narrowed(rows) for name, rows in state["shelves"].items()}
            self.state = {**state, "needs": self.narrowed(state["needs"]), "shelves": shelves}
            self.is_connected = True
            changed()

        try:
            await self._connection.run(take_frame)
        except MismatchError as error:
            notice = str(error)
        except (BoardError, OSError) as error:
            since = self._outage_start()
            notice = self._words.say(
                "unreachable", host=self.host, time=since, reason=reason_of(error)
            )
        self.state, self.is_connected = _notice_only(notice), False
        changed()
        return notice

    async def act(self, action: str, **arguments: Any) -> Any:
        """One of the protocol's actions. What is not known to have happened is never said to."""
        if reply := arguments.pop("reply", None):
            arguments |= {"choices": reply.choices, "text": reply.text, "scope": reply.scope}
            arguments |= {"via": reply.via, "reply_id": reply.id}
        try:
            result = await self._call(action, arguments)
        except BoardError as error:
            if action == "answered_by" and self.doubt:
                return self.doubt
            if action in _READING and self.doubt:
                raise BoardError(self._words.say("cannotRead", host=self.host)) from None
            is_cut_off = action in _WITH_OUTCOME and isinstance(error, CutOffError)
            if is_cut_off or action in ("outcome", "instruction_outcome"):
                return Outcome("unknown", self._words.say("cutOff", host=self.host))
            raise
        if action == "resume_command":
            return self._run_there(result)
        if action == "resume":
            return {**result, "command": self._run_there(result["command"])}
        return result

    async def _call(self, action: str, arguments: dict[str, Any]) -> Any:
        subject, name = next(iter(arguments.items()), ("", ""))
        own = {subject: name.removeprefix(self._prefix)} if subject else {}
        sent = await self._connection.call(action, arguments | own)
        try:
            return await asyncio.to_thread(self._checker.result, action, sent)
        except ValueError:
            raise CutOffError(self._words.say("badAnswer", host=self.host)) from None

    def _run_there(self, line: str) -> str:
        """A view runs this, and another machine's line must never run on this one."""
        return line and shlex.join(in_terminal_on(self.host, line))

    def _outage_start(self) -> str:
        now = time.time()
        with suppress(BoardError, OSError, LookupError, TypeError, ValueError, OverflowError):
            if known := records.read_record("outage", self._outage_file):
                return _date(float(known["since"]))
            records.write_record("outage", self._outage_file, {"since": now})
        return _date(now)


def _date(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))


def _notice_only(notice: str) -> LiveState:
    return {**empty_state(), "notices": [clean(notice)]}
