"""One login to another machine: the client's side of the protocol, through the user's own ssh."""

import asyncio
import itertools
import re
import shlex
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import IO, Any, NoReturn

from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.language import Words
from agent_board.board.live.wire import HEARTBEAT_SECONDS, MAX_CALL_BYTES, VERSION, Call
from agent_board.board.system import programs
from agent_board.board.system.pipes import LongLineError, Pipes, read_some

MAX_MESSAGE_BYTES = 20_000_000
FIRST_FRAME_SECONDS = 20
SILENCE_SECONDS = 2 * HEARTBEAT_SECONDS + 5  # The other side has given up by then.
ANSWER_SECONDS = 120
_LINES_BEFORE_HELLO = 1000  # A login script may print some.
_HELLO = re.compile(r'\{"protocol": ?(\d{1,9})\}\s*$')
_LAST_RELEASE_WITHOUT_IT = "unknown argument '--stdio'"
# A command run by ssh often lacks the folder that pipx and uv install into on its PATH.
_PROGRAM = """sh -c 'PATH="$PATH:$HOME/.local/bin" exec agent-board "$@"' sh"""
_ANY_COMMAND = "-oRemoteCommand=none"
# As a master, it would take the person's own ssh sessions with it when the board closes.
_OPTIONS = ("-oBatchMode=yes", "-oClearAllForwardings=yes", "-oControlMaster=no", _ANY_COMMAND)


class MismatchError(BoardError):
    """One of the two machines needs an upgrade."""


class CutOffError(BoardError):
    """The call went out, and no answer came."""


class _Message(BaseModel):
    frame: Any = None
    id: int | None = None
    result: Any = None
    error: str | None = None


class Connection:
    def __init__(self, host: str, words: Words) -> None:
        self._host = host
        self._words = words
        self._pipes: Pipes | None = None  # once the other side has said hello
        self._calls: dict[int, asyncio.Future[_Message | None]] = {}
        self._ids = itertools.count(1)
        self._complaints = b""

    async def run(self, take_frame: Callable[[object], Awaitable[None]]) -> NoReturn:
        """Log in, and listen until the line is lost. Then BoardError or OSError says why."""
        check_host(self._host)
        command = ["ssh", "-T", "-x", "-a", "-C", *_OPTIONS, "--", self._host, _PROGRAM]
        command += ["--stdio", "--lang", self._words.lang]
        # Detached, which keeps a jump host's prompt off the board's terminal.
        with programs.started(command, talks=True, detached=True) as ssh:
            assert ssh.stdin
            assert ssh.stdout
            assert ssh.stderr
            complaining = asyncio.create_task(self._note_complaints(ssh.stderr))
            try:
                await self._listen(Pipes(ssh.stdout, ssh.stdin, MAX_MESSAGE_BYTES), take_frame)
            except EOFError:
                await asyncio.wait([complaining], timeout=1)
                raise self._why_it_ended() from None
            except (LongLineError, ValidationError):
                raise BoardError(self._words["notABoard"]) from None
            finally:
                self._pipes = None
                while self._calls:
                    self._calls.popitem()[1].set_result(None)
                complaining.cancel()
                await asyncio.wait([complaining])

    async def call(self, action: str, arguments: dict[str, Any]) -> object:
        """Nothing is queued or repeated: no answer may go out later than the person thinks."""
        words, call = self._words, Call(id=next(self._ids), action=action, arguments=arguments)
        if not self._pipes:
            raise BoardError(words.say("notConnected", host=self._host))
        try:
            line = call.model_dump_json()
        except PydanticSerializationError:
            raise BoardError(words["notUnicode"]) from None
        if len(line.encode()) > MAX_CALL_BYTES:
            raise BoardError(words["callTooLarge"])
        answer = self._calls[call.id] = asyncio.get_running_loop().create_future()
        message = None
        with suppress(OSError):  # which a timeout is too
            async with asyncio.timeout(ANSWER_SECONDS):
                await self._pipes.send(line)
                message = await asyncio.shield(answer)
        if not message:
            raise CutOffError(words.say("cutOff", host=self._host))
        if message.error is not None:
            lines = message.error.splitlines()[:50]
            raise BoardError(f"{self._host}: " + "\n".join(map(clean, lines)))
        return message.result

    async def _listen(
        self, pipes: Pipes, take_frame: Callable[[object], Awaitable[None]]
    ) -> NoReturn:
        try:
            async with asyncio.timeout(FIRST_FRAME_SECONDS) as starting:
                await self._await_hello(pipes)
                self._pipes, self._complaints = pipes, b""
                while True:
                    message = _Message.model_validate_json(await pipes.receive(SILENCE_SECONDS))
                    if message.frame is not None:
                        starting.reschedule(None)
                        await take_frame(message.frame)
                    elif message.id in self._calls:
                        self._calls.pop(message.id).set_result(message)
                    elif not message.model_fields_set:
                        with suppress(BrokenPipeError):  # Reading on will tell why.
                            await asyncio.wait_for(pipes.send("{}"), SILENCE_SECONDS)
        except TimeoutError:
            seconds = FIRST_FRAME_SECONDS if starting.expired() else SILENCE_SECONDS
            raise BoardError(self._words.say("noAnswerIn", n=seconds)) from None

    async def _await_hello(self, pipes: Pipes) -> None:
        for _ in range(_LINES_BEFORE_HELLO):
            if hello := _HELLO.search(await pipes.receive()):
                if (theirs := int(hello[1])) != VERSION:
                    key = "upgradeIt" if theirs < VERSION else "upgradeHere"
                    raise MismatchError(self._words.say(key, host=self._host))
                return
        raise BoardError(self._words["notABoard"])

    async def _note_complaints(self, errors: IO[str]) -> None:
        while more := await read_some(errors):
            self._complaints = (self._complaints + more)[-4000:]

    def _why_it_ended(self) -> BoardError:
        said = self._complaints.decode(errors="replace").strip()
        if _LAST_RELEASE_WITHOUT_IT in said:
            return MismatchError(self._words.say("upgradeIt", host=self._host))
        return BoardError(said.rpartition("\n")[2] or self._words["lineClosed"])


def check_host(host: str) -> None:
    if not host or host.startswith("-") or not host.isprintable() or " " in host:
        raise BoardError(f"{host!r} is not an ssh host, such as build-box or me@example.com")


def is_shared(host: str) -> bool:
    """Whether the user's ssh has a master connection to it, so that no new login is needed."""
    with suppress(BoardError, OSError, programs.TimedOutError):
        check_host(host)
        return programs.run(["ssh", "-Ocheck", "--", host], 5, detached=True).returncode == 0
    return False


def in_terminal_on(host: str, line: str) -> list[str]:
    """The command that runs a shell's line there, with the PATH of the person's own shell."""
    return ["ssh", "-t", _ANY_COMMAND, "--", host, f'exec "$SHELL" -lic {shlex.quote(line)}']
