"""Connects the board, which names no agent, to each agent's routes and evidence."""

from collections.abc import Callable
from functools import partial

from agent_board.board.core.shapes import Evidence, Session
from agent_board.board.language import Words
from agent_board.board.replies.sending import Replies
from agent_board.board.system.paths import Paths
from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.catching_up import observe


def replies_for(paths: Paths, words: Words) -> Replies:
    routes = {agent: part.ROUTE(paths) for agent, part in registry.replying().items()}
    return Replies(paths, routes, words, live_observer(paths), registry.describe_call)


def live_observer(paths: Paths) -> Callable[[Session], Evidence]:
    return partial(observe, detailed=True, log_in=paths)
