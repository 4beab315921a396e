"""Connects the board, which names no agent, to each agent's routes and evidence."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from agent_board.board.language import Words
from agent_board.board.replies.live_sessions import LiveSessions
from agent_board.board.replies.routes import Route
from agent_board.board.system.paths import Paths
from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.catching_up import observe

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Evidence, Session
    from agent_board.board.replies.sending import Replies


def replies_for(paths: Paths, words: Words) -> Replies:
    from agent_board.board.replies.sending import Replies  # Slow to import, and `send` needs none.

    return Replies(paths, _routes(paths), words, live_observer(paths), registry.describe_call)


def sessions_for(paths: Paths) -> LiveSessions:
    return LiveSessions(paths, _routes(paths), live_observer(paths))


def _routes(paths: Paths) -> dict[str, Route]:
    return {agent: part.ROUTE(paths) for agent, part in registry.replying().items()}


def live_observer(paths: Paths) -> Callable[[Session], Evidence]:
    return partial(observe, detailed=True, log_in=paths)
