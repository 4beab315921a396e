"""Which other machines a command or a view shows."""

from agent_board.board.store.settings import read_settings
from agent_board.board.system.paths import Paths


def hosts_of(paths: Paths, flags: list[str] | None) -> list[str]:
    """A malformed one in the settings costs only a notice, so that a service still starts."""
    for host in flags or ():
        from agent_board.board.live.machines.connection import check_host

        check_host(host)
    return list(dict.fromkeys([*read_settings(paths.settings).get("remotes", ()), *(flags or ())]))
