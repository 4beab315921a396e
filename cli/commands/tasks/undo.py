import argparse
import time

from agent_board.board.editing.changes import described_undoing
from agent_board.board.editing.undoing import undo
from agent_board.board.system.paths import Paths
from agent_board.cli.commands.tasks.naming import report
from agent_board.cli.wording import words_for
from agent_board.hooks.agents.shared.catching_up import observe


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options of its own."""


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang)
    return report([described_undoing(undo(paths, "", time.time(), observe), words)])
