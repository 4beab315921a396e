"""The index's SQLite file."""

from __future__ import annotations

import os
import sqlite3
from contextlib import nullcontext, suppress

from agent_board.board.core.errors import BoardError
from agent_board.board.system.files import open_private, read_bytes, remove, replace
from agent_board.board.system.paths import Paths, absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from contextlib import AbstractContextManager
    from typing import TypeVar

    T = TypeVar("T")

_NAME = "index.sqlite"
_VERSION = 3
_BUSY_SECONDS = 60
_ATTEMPTS = 3
_DAMAGE = (
    *(sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT),
    sqlite3.SQLITE_ERROR,  # A table is missing, or a text is not UTF-8.
)
# SQLite does not notice all damage as it reads, and may hand over nonsense.
_SIGNS_OF_DAMAGE = (ValueError, TypeError, LookupError, RecursionError, sqlite3.DataError)
# Paths are bytes, since a file's name need not be UTF-8.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS config_folders (agent TEXT, path BLOB, PRIMARY KEY (agent, path));
CREATE TABLE IF NOT EXISTS sessions (
    id INTEGER PRIMARY KEY, name TEXT UNIQUE, agent TEXT, own_id TEXT, folder BLOB,
    is_out INTEGER DEFAULT 0,  -- ignored or disabled: nothing else about it is kept
    project TEXT DEFAULT '', branch TEXT DEFAULT '', title TEXT DEFAULT '',
    transcript BLOB DEFAULT x'', began REAL DEFAULT 0, at REAL DEFAULT 0,
    billed_until REAL,
    is_summed INTEGER DEFAULT 0
);
CREATE TABLE IF NOT EXISTS transcripts (
    id INTEGER PRIMARY KEY, address BLOB UNIQUE, stamp TEXT, size INTEGER, session INTEGER
);
CREATE INDEX IF NOT EXISTS sessions_in ON sessions (transcript);
CREATE INDEX IF NOT EXISTS transcripts_of ON transcripts (session);
CREATE TABLE IF NOT EXISTS places (transcript INTEGER PRIMARY KEY, place TEXT);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, transcript INTEGER, session INTEGER, kind TEXT, at REAL,
    is_last INTEGER, folded BLOB
);
CREATE INDEX IF NOT EXISTS passages_of ON passages (transcript, is_last);
CREATE INDEX IF NOT EXISTS passages_in ON passages (session);
-- The text as written has a table of its own, so that a search reads half as much.
CREATE TABLE IF NOT EXISTS texts (passage INTEGER PRIMARY KEY, text TEXT);
CREATE TRIGGER IF NOT EXISTS passage_left AFTER DELETE ON passages BEGIN
    DELETE FROM texts WHERE passage = old.id;
END;
CREATE TABLE IF NOT EXISTS requests (
    id TEXT UNIQUE, session INTEGER, at REAL, model TEXT,
    input INTEGER, output INTEGER, reads INTEGER, writes INTEGER, hour_writes INTEGER,
    cost REAL, is_copy INTEGER
);
CREATE INDEX IF NOT EXISTS requests_of ON requests (session);
CREATE TRIGGER IF NOT EXISTS request_changed AFTER UPDATE ON requests BEGIN
    UPDATE sessions SET is_summed = 0 WHERE id IN (old.session, new.session);
END;
CREATE TABLE IF NOT EXISTS bills (
    session INTEGER, account TEXT, at REAL, models TEXT, UNIQUE (session, account, at, models)
);
CREATE INDEX IF NOT EXISTS bills_of ON bills (account);
-- By the quarter of an hour, which every time zone's days are made of.
CREATE TABLE IF NOT EXISTS sums (
    session INTEGER, quarter INTEGER, model TEXT,
    input INTEGER, output INTEGER, reads INTEGER, writes INTEGER, cost REAL, is_estimate INTEGER
);
CREATE INDEX IF NOT EXISTS sums_of ON sums (session);
CREATE TABLE IF NOT EXISTS prices (model TEXT PRIMARY KEY, edition TEXT, periods TEXT);
-- What an earlier release indexed is read again. The counts of deleted transcripts stay.
UPDATE transcripts SET stamp = '';
PRAGMA user_version = {_VERSION};
COMMIT;
"""


def index_file(paths: Paths) -> str:
    """The path is cached in a file, since importing platformdirs takes a quarter of a search."""
    if paths.index:
        return paths.index
    if home := os.environ.get("AGENT_BOARD_HOME"):
        return f"{absolute(home)}/{_NAME}"
    note = f"{paths.data}/index-location"
    given = os.fsencode(f"{os.path.expanduser('~')}\n{os.environ.get('XDG_CACHE_HOME', '')}\n")
    with suppress(OSError, ValueError):
        noted = read_bytes(note)
        path = os.fsdecode(noted.removeprefix(given))
        if noted.startswith(given) and path.endswith(f"/{_NAME}") and os.path.isfile(path):
            return path
    from platformdirs import user_cache_dir

    path = f"{user_cache_dir('agent-board')}/{_NAME}"
    if os.path.exists(path):
        with suppress(OSError, BoardError):
            replace(note, given + os.fsencode(path))
    return path


def with_database(path: str, work: Callable[[sqlite3.Connection], T]) -> T:
    """Runs `work`, and again on a new file if this one proves damaged or is deleted meanwhile."""
    for _ in range(_ATTEMPTS):
        # Open it only if it is missing: closing a file drops other threads' locks on it.
        if not os.path.exists(path):
            os.close(open_private(path, os.O_RDWR))
        identity = _identity(path)
        try:
            return _run(path, work)
        except sqlite3.DatabaseError as error:
            reason = str(error)
            if _identity(path) != identity:
                continue
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF not in _DAMAGE:
                break
            remove(f"{path}-journal")
            remove(path)
    raise BoardError(f"{path}: {reason}")


def _identity(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return None


def _run(path: str, work: Callable[[sqlite3.Connection], T]) -> T:
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
    try:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        db.execute("PRAGMA secure_delete = ON")  # Deleted text is overwritten.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA cache_size = -4000")  # kB
        db.execute("PRAGMA temp_store = MEMORY")  # No text goes to a temporary file either.
        if version > _VERSION:
            raise sqlite3.DatabaseError("it is from another release")
        if version < _VERSION:
            db.executescript(_SCHEMA)
        return work(db)
    except _SIGNS_OF_DAMAGE as error:
        if not _is_sound(db):
            raise sqlite3.DatabaseError("it is damaged") from error
        raise
    finally:
        db.close()


def _is_sound(db: sqlite3.Connection) -> bool:
    try:
        return db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except (ValueError, sqlite3.DataError):
        return False


def writing(db: sqlite3.Connection) -> AbstractContextManager[object]:
    """A transaction, for `with`. Inside another transaction, it becomes part of that one."""
    if db.in_transaction:
        return nullcontext()
    db.execute("BEGIN IMMEDIATE")
    return db
