"""The SESSION argument of these commands."""

import sys
import time

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.language import Words
from agent_board.board.markdown.progress import Progress
from agent_board.board.model.board import Board
from agent_board.board.reader import Reading
from agent_board.board.sessions.lookup import find_session, one_line_about, session_of
from agent_board.board.system.files import list_folder
from agent_board.board.system.paths import Paths
from agent_board.hooks.agents.shared.catching_up import observe
from agent_board.hooks.agents.shared.registry import inside_agent


def read_board(paths: Paths, words: Words) -> Board:
    """Of the sessions alone, so that a progress file that cannot be read is no obstacle."""
    return Reading(paths, words, observe, time.time(), progress=Progress("")).board


def session_named(paths: Paths, word: str, words: Words, *, closed: bool = False) -> str:
    """A whole id needs no reading of the board. Any other word may have been meant otherwise."""
    names = (name.removesuffix(".json") for name in list_folder(paths.sessions, ".json"))
    if len(found := [name for name in names if word in (name, name.partition(".")[2])]) == 1:
        return found[0]
    row = find_session(read_board(paths, words), word, words, closed=closed)
    print(one_line_about(row), file=sys.stderr)
    return name_of(session_of(row))


def refuse_agents(words: Words) -> None:
    if inside_agent():
        raise BoardError(words["onlyThePerson"])
