"""The watcher's process, wired to the agents and the settings."""

import sys
from functools import partial

from agent_board.board.core.shapes import Session
from agent_board.board.language import Words, language_named, locale_language
from agent_board.board.live.alerts import Alerts
from agent_board.board.live.channels import alert_settings, channels_for
from agent_board.board.live.watcher import Watcher, install_stamps
from agent_board.board.model.rows import Card
from agent_board.board.store import watchers
from agent_board.board.system.detaching import HANDED_OVER, cut_loose
from agent_board.board.system.locks import Lease
from agent_board.board.system.paths import Paths
from agent_board.hooks.agents.shared.catching_up import observe


def launch() -> None:
    """What a hook starts, with the folders as arguments and the lease already taken."""
    cut_loose()
    paths = Paths(*sys.argv[1:4])
    lease, install = Lease(paths.watcher_lock, HANDED_OVER), install_stamps(paths)
    watchers.sign(lease)
    settings, _ = alert_settings(paths)
    if not (settings.get("watcher", True) and (channels := channels_for(settings))):
        return lease.give_up()
    words = Words(language_named(settings.get("lang", "")) or locale_language())

    # The routes to the agents are megabytes, so they are loaded only once they are needed.
    def reply_state(card: Card) -> str:
        from agent_board.cli.wiring import replies_for

        return replies_for(paths, words).status(card)["state"]

    def is_typed_in(session: Session, seconds: float) -> bool:
        from agent_board.cli.wiring import sessions_for

        return sessions_for(paths).is_typed_in(session, seconds)

    alerts = Alerts(paths, words, channels, is_typed_in)
    watcher = Watcher(paths, words, alerts, partial(observe, log_in=paths), reply_state)
    return watcher.run(lease, install)
