"""The other machines that the flags and the settings name."""

from __future__ import annotations

from agent_board.board.store.settings import read_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.language import Words
    from agent_board.board.listing import Listing
    from agent_board.board.live.remote import Remote
    from agent_board.board.system.paths import Paths


def hosts_of(paths: Paths, flags: list[str] | None) -> list[str]:
    return list(dict.fromkeys([*read_settings(paths.settings).get("remotes", ()), *(flags or ())]))


def remotes_for(paths: Paths, hosts: list[str], words: Words, project: str | None) -> list[Remote]:
    from agent_board.board.live.remote import Remote  # Slow to import, and most boards have none.

    return [Remote(paths, host, words, project) for host in hosts]


def read_each(remotes: list[Remote], show: Callable[[str, Listing], None]) -> None:
    """Ask all at once, and `show` each as it answers."""
    import asyncio

    async def read(remote: Remote) -> None:
        show(remote.host, await remote.read())

    async def read_all() -> None:
        await asyncio.gather(*map(read, remotes))

    asyncio.run(read_all())
