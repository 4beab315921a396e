"""What the search finds in all time, less what the list has from the board."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from textual.dom import DOMNode

from agent_board.board.core.errors import BoardError
from agent_board.board.index.view_types import SearchResults, UsageReport
from agent_board.board.live.actions import LiveBoard
from agent_board.board.views.terminal.drawing.lines import MUTED, Line, wrapped

if TYPE_CHECKING:
    from agent_board.board.views.terminal.entries import ListEntries

R = TypeVar("R", SearchResults, UsageReport)

_MOST_HITS = 200
_TYPING_SECONDS = 0.15
_INDEXING_SECONDS = 0.5


async def until_indexed(ask: Callable[[], Awaitable[R]], show: Callable[[R], None]) -> None:
    """Shows each answer, and asks again while the index is incomplete."""
    while True:
        show(answer := await ask())
        if not answer["indexing"]:
            return
        await asyncio.sleep(_INDEXING_SECONDS)


class Finder:
    def __init__(
        self, owner: DOMNode, board: LiveBoard, entries: ListEntries, on_load: Callable[[], None]
    ) -> None:
        self._owner, self._board, self._entries, self._on_load = owner, board, entries, on_load
        self._query = ""
        self._version: object = None
        self._found: SearchResults | None = None
        self._error = ""
        self._is_outdated = self._is_asking = False

    def follow(self) -> None:
        """A new query cancels the last one's call. A change to the board waits for it."""
        state, query = self._board.state, self._entries.query
        if query != self._query:
            self._owner.workers.cancel_group(self._owner, "finding")
            self._query, self._version, self._found, self._error = query, None, None, ""
            self._is_asking = False
        if not query.strip():
            return
        sizes = [len(state["needs"]), *map(len, state["shelves"].values())]
        if (version := (sizes, self._entries.on_board())) != self._version:
            self._version, self._is_outdated = version, True
            if not self._is_asking:
                self._is_asking = True
                self._owner.run_worker(self._load, group="finding")  # type: ignore[arg-type]

    def verdict(self) -> str:
        """What to say in place of the list when it is empty."""
        if self._found:
            return "" if self._found["hits"] else self._found["summary"]
        return "" if self._error else self._board.words["searching"]

    def status_lines(self, width: int) -> list[Line]:
        said = [(self._error, "red")]
        if found := self._found:
            said += [(found["indexing"]["text"], "cyan")] if found["indexing"] else []
            said += [(notice, "yellow") for notice in found["notices"]]
            if found["total"] > len(found["hits"]):
                said.append((found["summary"], MUTED))
        return [line for text, style in said if text for line in wrapped(text, style, width)]

    async def _load(self) -> None:
        def ask() -> Awaitable[SearchResults]:
            self._is_outdated = False
            return self._board.search(self._query, _MOST_HITS, listed=self._entries.on_board())

        while self._is_outdated:
            await asyncio.sleep(_TYPING_SECONDS)
            try:
                await until_indexed(ask, self._show)
            except BoardError as error:
                self._found, self._error = None, str(error)
                self._on_load()
        self._is_asking = False

    def _show(self, found: SearchResults) -> None:
        if found["query"] == self._entries.query:
            self._found, self._error = found, ""
            self._entries.show_hits(found["hits"])
            self._on_load()
