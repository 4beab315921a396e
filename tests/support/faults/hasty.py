"""An entry point for the killer: the real watcher, without its waits."""

import os
import sys

from agent_board.board.live import alerts, watcher
from agent_board.board.system.detaching import HANDED_OVER
from agent_board.board.system.locks import Lease
from agent_board.board.system.paths import Paths
from agent_board.cli.watcher import launch


def watch():
    """It looks once, and sends what is due before it does anything else."""
    send_due = alerts.Alerts.send_due

    def send_once(self, now):
        due = send_due(self, now)
        self.finish()
        watcher.LINGER = -1
        return due

    alerts.Alerts.send_due, alerts.NEAR = send_once, alerts.NEAR._replace(wait=0, gathering=0)
    watcher._SLOWEST_TICK = 0
    os.dup2(Lease.take(Paths(*sys.argv[1:]).watcher_lock).descriptor, HANDED_OVER)
    launch()
