import argparse
import time

from agent_board.board.core.errors import BoardError
from agent_board.board.editing.changes import described
from agent_board.board.editing.choosing import only_match
from agent_board.board.editing.filed import restore
from agent_board.board.live.archived import archived_tasks
from agent_board.board.reader import Reading
from agent_board.board.system.paths import Paths
from agent_board.cli.commands.tasks.naming import report
from agent_board.cli.wording import words_for
from agent_board.hooks.agents.shared.catching_up import observe


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="?", help="part of its title; without it, lists them all")
    parser.add_argument("--project", metavar="NAME", help="look in this project only")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words, now = words_for(paths, args.lang, "tasks"), time.time()
    writer = Reading(paths, words, observe, now, args.project or args.only_project).writer
    tasks = archived_tasks(paths, writer)
    if args.words is None:
        fields = ("date", "label", "project", "title", "agent")
        lines = [" · ".join(filter(None, (task[name] for name in fields))) for task in tasks]  # type: ignore[literal-required]
        return report(lines or [words["archiveEmpty"]])
    choices = [(t["title"], f"{t['project']} / {t['title']}", t["key"]) for t in tasks]
    if not (key := only_match(args.words, choices)):
        raise BoardError("no archived or removed task matches; agent-board restore lists them")
    return report(described(restore(paths, key, now), words))
