import argparse
import time

from agent_board.board.editing.changes import described
from agent_board.board.editing.filed import remove
from agent_board.board.editing.hand_kept import edit, read_fields
from agent_board.board.system.paths import Paths
from agent_board.cli.commands.tasks.naming import add_words, named, report
from agent_board.cli.wording import words_for

configure = add_words


def run(args: argparse.Namespace, paths: Paths) -> int:
    words, now = words_for(paths, args.lang, "tasks"), time.time()
    was, index = read_fields(paths, named(args), now)
    if index is None:
        return report([*described(remove(paths, named(args), now), words), words["howToUndo"]])
    steps = was["steps"].copy()
    said = words.say("removedStep", step=steps.pop(index), title=was["title"])
    edit(paths, named(args), was, {**was, "steps": steps}, now)
    return report([said, words["howToUndo"]])
