"""Other machines' boards, read through the user's own ssh. They are shown, never changed."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from agent_board.board.core.cleaning import clean
from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.core.spelling import folded
from agent_board.board.language import Words
from agent_board.board.listing import lines_of, no_details
from agent_board.board.schema import Document, ErrorDocument
from agent_board.board.store import records
from agent_board.board.system import files, programs
from agent_board.board.system.paths import Paths

if TYPE_CHECKING:
    from agent_board.board.listing import Listing

_POLL_SECONDS = 7  # A firewall such as `ufw limit` blocks an address at six logins in 30 seconds.
_TIMEOUT_SECONDS = 10
_MAX_CHARACTERS = 20_000_000
# A command run by ssh often lacks the folder that pipx and uv install into on its PATH.
_PROGRAM = """sh -c 'PATH="$PATH:$HOME/.local/bin" exec agent-board "$@"' sh"""
_OPTIONS = ("-oBatchMode=yes", "-oClearAllForwardings=yes", "-oRemoteCommand=none")
_SSH = ("ssh", "-T", "-x", "-a", *_OPTIONS, "--")
_ANSWER: TypeAdapter[Document | ErrorDocument] = TypeAdapter(Document | ErrorDocument)


class Remote:
    def __init__(self, paths: Paths, host: str, words: Words, project: str | None) -> None:
        if not host or host.startswith("-") or not host.isprintable() or " " in host:
            raise BoardError(f"{host!r} is not an ssh host, such as build-box or me@example.com")
        self.host = host
        self._words = words
        self._project = project and folded(project)
        self._outage_file = f"{paths.data}/unreachable/{digest(host)}.json"

    async def follow(self) -> AsyncIterator[Listing]:
        yield _notice_only(self._words.say("connecting", host=self.host))
        while True:
            yield await self.read()
            await asyncio.sleep(_POLL_SECONDS)

    async def read(self) -> Listing:
        """An unreachable host lists nothing, since what it last said may no longer be true."""
        try:
            document = await self._document()
        except (BoardError, OSError) as error:
            since = time.strftime("%Y-%m-%d %H:%M", time.localtime(self._outage_start()))
            return _notice_only(
                self._words.say("unreachable", host=self.host, time=since, reason=reason_of(error))
            )
        with suppress(OSError):
            files.remove(self._outage_file)
        return await asyncio.to_thread(self._listing, document)

    async def _document(self) -> Document:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                status, printed = await self._ssh()
        except TimeoutError:
            raise BoardError(self._words.say("noAnswer", n=_TIMEOUT_SECONDS)) from None
        # ssh and a login script may print lines of their own.
        lines = printed.strip().split("\n")
        try:
            line = next((line for line in lines if '"schemaVersion"' in line), "")
            answer: Any = _ANSWER.validate_json(line, strict=True, extra="ignore")
        except ValidationError:
            reason = lines[-1]
            raise BoardError(reason if status and reason else self._words["notABoard"]) from None
        if "error" in answer:
            raise BoardError(answer["error"])
        document: Document = answer
        return document

    async def _ssh(self) -> tuple[int, str]:
        command = [*_SSH, self.host, _PROGRAM, "--json", "--lang", self._words.lang]
        # Detached, which keeps a jump host's prompt off the board's terminal.
        with programs.started(command, one_stream=True, detached=True) as ssh:
            assert ssh.stdout
            printed = await asyncio.to_thread(ssh.stdout.read, _MAX_CHARACTERS)
            if len(printed) == _MAX_CHARACTERS:
                raise BoardError(self._words["notABoard"])
            return await asyncio.to_thread(ssh.wait), printed

    def _outage_start(self) -> float:
        now = time.time()
        with suppress(BoardError, OSError, LookupError):
            if known := records.read_record("outage", self._outage_file):
                return float(known["since"])
            records.write_record("outage", self._outage_file, {"since": now})
        return now

    def _listing(self, document: Document) -> Listing:
        fields: Any = _cleaned(document)
        cards = self._listed(fields["needs"], "task", "text", "askedAt")
        for card in cards:
            card.update(id=card["key"], source="remote", multiple=False, group="", part="")
            card["descriptions"] = [""] * len(card["options"])
        shelves = {name: fields[name] for name in ("working", "waiting", "stopped")}
        shelves["done"] = [
            {"step": None, "done": 0, "total": 0, "updatedAt": None, "isUnsure": False, **row}
            for row in fields["doneRecently"]
        ]
        listed = {name: self._listed(rows, "title") for name, rows in shelves.items()}
        for name, rows in listed.items():
            for row in rows:
                row["lines"], row["question"] = lines_of(row, name), None
        return {
            "needs": cards,
            "shelves": listed,
            "notices": [f"{self.host}: {notice}" for notice in fields["notices"]],
        }

    def _listed(self, entries: list[dict[str, Any]], *naming: str) -> list[Any]:
        """The document has no ids, so each entry gets a key from the fields `naming` it."""
        listed = []
        seen: dict[str, int] = {}
        for entry in entries:
            if not self._project or folded(entry["project"]) == self._project:
                name = digest(repr([entry[field] for field in ("agent", "project", *naming)]))
                seen[name] = seen.get(name, 0) + 1
                key = f"{digest(self.host)}{name}{seen[name]}"
                ours = {"host": self.host, "key": key, "place": f"{self.host}:{entry['project']}"}
                listed.append({**entry, **no_details(), **ours})
        return listed


def read_each(remotes: list[Remote], show: Callable[[str, Listing], None]) -> None:
    """Ask all at once, and `show` each as it answers."""

    async def read(remote: Remote) -> None:
        show(remote.host, await remote.read())

    async def read_all() -> None:
        await asyncio.gather(*map(read, remotes))

    asyncio.run(read_all())


def _cleaned(value: object) -> object:
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_cleaned, value))
    return clean(value) if isinstance(value, str) else value


def _notice_only(notice: str) -> Listing:
    return {"needs": [], "shelves": {}, "notices": [clean(notice)]}
