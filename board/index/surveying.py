"""Finding what the index lacks, and what it must no longer hold."""

from __future__ import annotations

import os

from agent_board.board.index.database import writing
from agent_board.board.index.prices import edition
from agent_board.board.store.ignoring import ignored_folders, unrecorded_sessions
from agent_board.board.store.installs import hooked_installs
from agent_board.board.store.settings import read_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from sqlite3 import Connection

    from agent_board.board.index.shapes import Records
    from agent_board.board.system.paths import Paths

    Progress = Callable[[int, int], None]  # bytes read, of how many


class Exclusions:
    """Which sessions must not be indexed: those in ignored folders, and disabled ones."""

    def __init__(self, paths: Paths) -> None:
        # Settings that cannot be read raise, since they may name a folder.
        self._names_folders = bool(read_settings(paths.settings).get("ignore"))
        self._is_ignored = ignored_folders(paths)
        self._disabled = unrecorded_sessions(paths)
        self._folders: dict[bytes, bool] = {}

    def hold(self, name: str, folder: bytes) -> bool:
        if folder not in self._folders:
            # A session whose folder is unknown may come from an ignored folder.
            is_out = self._is_ignored(os.fsdecode(folder)) if folder else self._names_folders
            self._folders[folder] = is_out
        return self._folders[folder] or name in self._disabled


class Unread:
    """A transcript that has changed. `known` is the stamp that the index has for it."""

    def __init__(self, agent: str, address: str, stamp: str, size: int) -> None:
        self.agent, self.address, self.stamp, self.size = agent, address, stamp, size
        self.known: str | None = None
        self.gained = size


def lacks_sums(db: Connection) -> bool:
    query = (
        "SELECT 1 FROM sessions WHERE NOT is_summed UNION SELECT 1 FROM prices WHERE edition != ?"
    )
    return bool(db.execute(query, (edition(),)).fetchall())


def survey(db: Connection, paths: Paths, records: Records) -> list[Unread]:
    """Takes out what must no longer be there, and returns what is to be read."""
    apply_exclusions(db, paths)
    # Before the listing, so that what another indexer adds meanwhile does not seem deleted.
    rows = db.execute("SELECT address, stamp, size FROM transcripts")
    known = {address: (stamp, size) for address, stamp, size in rows}
    unread = []
    for agent, folder in _config_folders(db, paths, records):
        for address, stamp, size in records.transcripts(agent, folder):
            old_stamp, old_size = known.pop(os.fsencode(address), (None, 0))
            if stamp != old_stamp:
                unread.append(each := Unread(agent, address, stamp, size))
                each.known = old_stamp
                each.gained = size - old_size if size > old_size else size
    if known:
        with writing(db):
            for deleted in known:
                _forget_transcript(db, deleted)
        return survey(db, paths, records)
    return unread


def _config_folders(db: Connection, paths: Paths, records: Records) -> list[tuple[str, str]]:
    """Each agent's folders. They are saved, since only some shells may set their variables."""
    known = {(a, os.fsdecode(path)) for a, path in db.execute("SELECT * FROM config_folders")}
    installed = [(each["agent"], str(each.get("folder"))) for each in hooked_installs(paths)]
    found = {
        (agent, os.path.realpath(folder))
        for agent, folder in (*records.config_folders(), *installed, *known)
        if os.path.exists(folder)
    }
    if new := [(agent, os.fsencode(folder)) for agent, folder in found - known]:
        with writing(db):
            db.executemany("INSERT OR IGNORE INTO config_folders VALUES (?, ?)", new)
    return sorted(found)


def apply_exclusions(db: Connection, paths: Paths) -> bool:
    """Brings the index into line with the exclusions. Returns whether anything changed."""
    exclusions = Exclusions(paths)
    rows = db.execute("SELECT id, name, folder, is_out FROM sessions").fetchall()
    changed = [
        (session, was_out)
        for session, name, folder, was_out in rows
        if exclusions.hold(name, folder) != was_out
    ]
    if not changed:
        return False
    with writing(db):
        for session, was_out in changed:
            query = "SELECT address FROM transcripts WHERE session = ?"
            for (address,) in db.execute(query, (session,)).fetchall():
                _forget_transcript(db, address)  # It will be found again, as a new one.
            for table in ("requests", "bills", "sums"):
                db.execute(f"DELETE FROM {table} WHERE session = ?", (session,))
            db.execute(
                "UPDATE sessions SET is_out = ?, project = '', branch = '' WHERE id = ?",
                (not was_out, session),
            )
    return True


def _forget_transcript(db: Connection, address: bytes) -> None:
    """Deletes a transcript's text from the index, and keeps its token counts."""
    its_number = "SELECT id FROM transcripts WHERE address = ?"
    for table in ("passages", "places"):
        db.execute(f"DELETE FROM {table} WHERE transcript IN ({its_number})", (address,))
    # If the session has another transcript, read that one again for the session's details.
    its_session = "SELECT id FROM sessions WHERE transcript = ?"
    db.execute(f"UPDATE transcripts SET stamp = '' WHERE session IN ({its_session})", (address,))
    db.execute("UPDATE sessions SET title = '', transcript = x'' WHERE transcript = ?", (address,))
    db.execute("DELETE FROM transcripts WHERE address = ?", (address,))
