"""The live board, wired to the agents and the settings."""

import argparse

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.channels import channels_for, fault_in_urls
from agent_board.board.live.remote import Remote
from agent_board.board.live.updates import Services
from agent_board.board.store.settings import read_settings
from agent_board.board.system.paths import Paths
from agent_board.cli.show import hosts_of, words_for
from agent_board.cli.wiring import live_observer, replies_for
from agent_board.hooks.agents.shared import past
from agent_board.hooks.agents.shared.registry import resume_arguments, resume_command


def live_board(args: argparse.Namespace, paths: Paths, *catalogues: str) -> LiveBoard:
    words = words_for(paths, args.lang, "live", *catalogues)
    remotes = [
        Remote(paths, host, words, args.only_project) for host in hosts_of(paths, args.remote)
    ]
    if fault := fault_in_urls(settings := read_settings(paths.settings)):
        raise BoardError(fault)
    replies = replies_for(paths, words)
    services = Services(
        replies=replies,
        observe=live_observer(paths),
        resume_command=resume_command,
        transcripts=past,
        jump_to=replies.sessions.jump_to,
        resume_arguments=resume_arguments,
        channels=channels_for(settings),
        feeds=[remote.follow() for remote in remotes],
    )
    return LiveBoard(paths, words, services, args.only_project)
