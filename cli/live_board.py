"""The live board, wired to the agents and the settings."""

import argparse

from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.channels import channels_for
from agent_board.board.live.remote import Remote
from agent_board.board.live.updates import Services
from agent_board.board.store.settings import read_settings
from agent_board.board.system.paths import Paths
from agent_board.board.system.tmux import jump_to
from agent_board.cli.show import hosts_of, words_for
from agent_board.cli.wiring import live_observer, replies_for
from agent_board.hooks.agents.shared import past
from agent_board.hooks.agents.shared.registry import resume_command


def live_board(args: argparse.Namespace, paths: Paths, *catalogues: str) -> LiveBoard:
    words = words_for(paths, args.lang, "live", *catalogues)
    remotes = [
        Remote(paths, host, words, args.only_project) for host in hosts_of(paths, args.remote)
    ]
    services = Services(
        replies=replies_for(paths, words),
        observe=live_observer(paths),
        resume_command=resume_command,
        jump_to=jump_to,
        transcripts=past,
        channels=channels_for(read_settings(paths.settings)),
        feeds=[remote.follow() for remote in remotes],
    )
    return LiveBoard(paths, words, services, args.only_project)
