"""The live board, wired to the agents and the settings."""

import argparse
from dataclasses import replace

from agent_board.board.core.errors import BoardError
from agent_board.board.index.usage import session_total
from agent_board.board.language import Words
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.channels import fault_in_urls
from agent_board.board.live.machines.remote import Remote
from agent_board.board.live.updates import Services
from agent_board.board.meters.totals import LiveTotals
from agent_board.board.store.settings import read_settings
from agent_board.board.system.paths import Paths
from agent_board.cli.hosts import hosts_of
from agent_board.cli.indexing import live_index
from agent_board.cli.wiring import live_observer, replies_for
from agent_board.cli.wording import words_for
from agent_board.hooks.agents.shared import gauges, past
from agent_board.hooks.agents.shared.registry import resume_arguments, resume_command


def live_board(args: argparse.Namespace, paths: Paths, *catalogues: str) -> LiveBoard:
    words = words_for(paths, args.lang, "live", *catalogues)
    if fault := fault_in_urls(read_settings(paths.settings)):
        raise BoardError(fault)
    hosts = hosts_of(paths, args.remote)
    services = replace(
        _services(paths, words),
        sends_alerts=True,
        remotes=[Remote(paths, host, words.lang, args.only_project) for host in hosts],
    )
    return LiveBoard(paths, words, services, args.only_project)


def own_board(paths: Paths, words: Words) -> LiveBoard:
    """It sends no alerts and follows no other machine, since two may follow each other."""
    return LiveBoard(paths, words, _services(paths, words))


def _services(paths: Paths, words: Words) -> Services:
    replies, index = replies_for(paths, words), live_index(paths)
    totals = LiveTotals(lambda name: index.read_whole(lambda db: session_total(db, name)))
    return Services(
        replies=replies,
        observe=live_observer(paths),
        resume_command=resume_command,
        transcripts=past,
        index=index,
        total_of=totals.total_of,
        gauges=gauges,
        jump_to=replies.sessions.jump_to,
        resume_arguments=resume_arguments,
    )
