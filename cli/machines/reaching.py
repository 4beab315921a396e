"""Which machines a command is about. ssh and the protocol are imported only if one is named."""

from __future__ import annotations

import re

from agent_board.board.language import Words
from agent_board.cli.hosts import hosts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable
    from contextlib import AbstractContextManager

    from agent_board.board.live.machines.visits import Visit
    from agent_board.board.system.paths import Paths


def visit(args: Namespace, paths: Paths, words: Words) -> AbstractContextManager[Visit]:
    """Connects to the host that `--remote` names."""
    from agent_board.board.live.machines.visits import visiting

    return visiting(paths, args.remote[0], words.lang, args.only_project)


def list_each(
    args: Namespace,
    paths: Paths,
    words: Words,
    list_own: Callable[[], None],
    list_far: Callable[[Visit], None],
) -> None:
    """The host of `--remote` alone; else this machine, and then each one in the settings."""
    if args.remote:
        with visit(args, paths, words) as far:
            return list_far(far)
    if not (hosts := hosts_of(paths, None)):
        return list_own()
    from agent_board.board.live.machines.visits import visiting_each

    with visiting_each(paths, hosts, words.lang, args.only_project) as visits:
        print(f"== {words['thisMachine']} ==")
        list_own()
        print(end="", flush=True)
        for far in visits:
            print(f"\n== {far.host} ==")
            list_far(far)
    return None


def command_on(host: str) -> str:
    """How a command about that machine starts."""
    import shlex

    return f"agent-board --remote {shlex.quote(host)}" if host else "agent-board"


def words_on(host: str, words: Words) -> Words:
    """A copy of the messages in which each suggested command names the host."""
    named = Words(words.lang)
    for key, text in words.items():
        named[key] = re.sub(r"agent-board(?= answer| diff)", lambda _: command_on(host), text)
    return named
