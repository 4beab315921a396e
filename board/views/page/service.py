"""The protocol as a tab gets it: only the part of the board that it shows, ready to draw."""

import time
from typing import Annotated, Any

from pydantic import Field

from agent_board.board.core.times import MAX_DAYS
from agent_board.board.index.search import MOST_HITS
from agent_board.board.live.protocol import Action, Service
from agent_board.board.views.by_session import everything
from agent_board.board.views.page.frames import (
    View,
    days_of,
    found_in_archive,
    frame_of,
    next_unread,
)
from agent_board.board.views.page.texts import Texts
from agent_board.board.views.search import names_of


class PageService(Service):
    _view: View | None = None

    async def look(self, view: View) -> None:
        self._view = view
        await self._push()

    async def ping(self) -> None:
        """A tab that wakes asks whether its line still works."""

    async def next_unread(self) -> str:
        return next_unread(self._board.state, self._view or View())

    async def history(self, days: Annotated[int, Field(ge=1, le=MAX_DAYS)]) -> list[dict[str, Any]]:
        return days_of(await self._board.history(days), self._view or View(), days, time.time())

    async def archived(self) -> dict[str, Any]:
        return found_in_archive(await self._board.archived(), self._view or View())

    async def found(self) -> dict[str, Any]:
        view = self._view or View()
        limit = min(view.room_in("found"), MOST_HITS)
        listed = names_of(view.narrow(everything(self._board.state)))
        found = await self._board.search(
            view.query, limit, project=view.project, agent=view.agent, listed=listed
        )
        return {**found, "hasMore": limit < min(found["total"], MOST_HITS)}

    def _frame(self) -> object:
        if self._view is None:
            return None
        frame = frame_of(self._board.state, self._view, self._board.words)
        return {**frame, "onlyProject": self._board.project}

    def _actions(self) -> list[Action]:
        texts = Texts(self._board)
        return [
            *(self.look, self.ping, self.next_unread, self.history, self.archived, self.found),
            *(texts.whole_request, texts.session, texts.diff),
            *super()._actions(),
        ]
