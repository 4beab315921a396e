"""Reading transcripts into the index. New content and the new read position are saved together."""

from __future__ import annotations

import json
import os
from functools import cache, partial

from agent_board.board.core.cleaning import clean
from agent_board.board.core.sessions import session_name
from agent_board.board.core.spelling import searchable
from agent_board.board.index.database import writing
from agent_board.board.index.prices import load_library
from agent_board.board.index.summing import sum_up
from agent_board.board.index.surveying import Exclusions
from agent_board.board.system.git import repository_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from sqlite3 import Connection

    from agent_board.board.index.shapes import Gain, Origin, Passage, Place, Records, Request
    from agent_board.board.index.surveying import Progress, Unread
    from agent_board.board.system.paths import Paths

    # The gain is None for an excluded session. The list has each passage's case-folded text.
    Read = tuple[Unread, Origin | None, Gain | None, list[bytes]]

_BATCH = 12_000_000  # bytes of transcripts for one job
# A commit rewrites most pages of the requests' ids, however few it adds.
_SAVED_AT_ONCE = 200_000_000
# The price table takes 28 MB, so a long job loads it only when the workers have ended.
_LONG_JOB = 1_500_000_000
_MOST_WORKERS = 2  # Each takes 18 MB, and a third would bring the whole over 100.
_NEW_REQUEST = "INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_MERGE_REQUEST = f"""
INSERT {_NEW_REQUEST} ON CONFLICT (id) DO UPDATE SET
    session = CASE WHEN excluded.is_copy < is_copy THEN excluded.session ELSE session END,
    is_copy = min(is_copy, excluded.is_copy),
    input = excluded.input, output = excluded.output, reads = excluded.reads,
    writes = excluded.writes, hour_writes = excluded.hour_writes, cost = excluded.cost
WHERE excluded.output > output OR (excluded.output = output AND excluded.is_copy < is_copy)
"""


def fill(
    db: Connection, paths: Paths, records: Records, unread: list[Unread], progress: Progress
) -> None:
    batches = [[(each, _place_of(db, each)) for each in batch] for batch in _batches(unread)]
    read_batch = partial(_read_batch, paths, records)
    total = sum(each.gained for each in unread)
    progress(0, total)

    def save(results: Iterable[list[Read]]) -> None:
        done, saved, waiting = 0, 0, []
        for number, found in enumerate(results, 1):
            waiting += found
            done += sum(read[0].gained for read in found)
            if (is_last := number == len(batches)) or done - saved >= _SAVED_AT_ONCE:
                with writing(db):
                    for read in waiting:
                        _save(db, *read)
                    if is_last:  # Not before, since a fork's bill goes on from its parent's.
                        sum_up(db)
                saved, waiting = done, []
            progress(done, total)

    if len(batches) == 1:
        save(map(read_batch, batches))
        return
    from agent_board.board.system.workers import in_parallel

    with in_parallel(read_batch, batches, _MOST_WORKERS) as results:
        if total < _LONG_JOB and not db.execute("SELECT 1 FROM prices").fetchall():
            load_library()  # while the workers are busy
        save(results)


def _batches(unread: list[Unread]) -> Iterator[list[Unread]]:
    batch: list[Unread] = []
    size = 0
    for each in unread:
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
        batch.append(each)
        size += each.gained
    yield batch


def _place_of(db: Connection, unread: Unread) -> Place:
    if not unread.known:
        return {}
    rows = db.execute(
        "SELECT place FROM places JOIN transcripts ON transcript = id "
        "WHERE address = ? AND stamp = ?",
        (os.fsencode(unread.address), unread.known),
    ).fetchall()
    try:
        return dict(json.loads(rows[0][0])) if rows else {}
    except (ValueError, TypeError):
        return {}


def _read_batch(paths: Paths, records: Records, batch: list[tuple[Unread, Place]]) -> list[Read]:
    exclusions = Exclusions(paths)
    found: list[Read] = []
    for unread, place in batch:
        try:
            origin, gain = records.origin_of(unread.agent, unread.address), None
            name = session_name(unread.agent, origin["session"]) if origin else ""
            if origin and not exclusions.hold(name, _encoded(origin["folder"])):
                gain = records.gain_of(unread.agent, unread.address, origin, place)
        except OSError:
            continue  # It is gone, or not ours to read. The next update tries again.
        texts = _passages_of(gain) if gain else []
        found.append((unread, origin, gain, [searchable(text).encode() for _, _, text in texts]))
    return found


def _encoded(folder: str) -> bytes:
    try:
        return os.fsencode(folder).replace(b"\0", b"")
    except UnicodeError:
        return b""


def _save(
    db: Connection, unread: Unread, origin: Origin | None, gain: Gain | None, folds: list[bytes]
) -> None:
    address = os.fsencode(unread.address)
    row = db.execute("SELECT id, stamp FROM transcripts WHERE address = ?", (address,)).fetchone()
    transcript, stamp = row or (None, None)
    if stamp != unread.known:
        return  # Another indexer has read it meanwhile.
    session, is_out = _session(db, unread.agent, origin, not gain) if origin else (None, True)
    transcript = db.execute(
        "REPLACE INTO transcripts VALUES (?, ?, ?, ?, ?)",
        (transcript, address, unread.stamp, unread.size, session),
    ).lastrowid
    is_whole = is_out or not gain or gain["isWhole"]
    db.execute(
        "DELETE FROM passages WHERE transcript = ? AND is_last >= ?", (transcript, not is_whole)
    )
    if is_whole:
        db.execute("DELETE FROM places WHERE transcript = ?", (transcript,))
        db.execute("UPDATE sessions SET title = '' WHERE transcript = ?", (address,))
    if is_out or not (gain and origin):
        return
    db.execute("REPLACE INTO places VALUES (?, ?)", (transcript, json.dumps(gain["place"])))
    _add_passages(db, transcript, session, gain, folds)
    _add_requests(db, session, gain["requests"])
    db.executemany(
        "REPLACE INTO bills VALUES (?, ?, ?, ?)",
        ((session, b["account"], b["at"], json.dumps(b["models"])) for b in gain["bills"]),
    )
    project = _describe(db, session, address, origin, gain)
    if not origin["isSubagent"]:
        labels = searchable("\n".join((gain["title"], project, gain["branch"], unread.agent)))
        row = transcript, session, labels.encode()
        db.execute("INSERT INTO passages VALUES (NULL, ?, ?, 'labels', 0, true, ?)", row)


def _add_requests(db: Connection, session: int | None, requests: list[Request]) -> None:
    rows = [
        (key, session, at, model, *tokens, cost, int(is_copy))
        for key, at, model, tokens, cost, is_copy in requests
    ]
    # Merging takes half as long again, and nearly all requests are new.
    if db.executemany(f"INSERT OR IGNORE {_NEW_REQUEST}", rows).rowcount < len(rows):
        db.executemany(_MERGE_REQUEST, rows)


def _add_passages(
    db: Connection, transcript: int | None, session: int | None, gain: Gain, folds: list[bytes]
) -> None:
    (first,) = db.execute("SELECT coalesce(max(id), 0) + 1 FROM passages").fetchone()
    numbered = list(enumerate(_passages_of(gain), first))
    db.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (number, transcript, session, *passage[:2], int(passage is gain["lastMessage"]), fold)
            for (number, passage), fold in zip(numbered, folds, strict=True)
        ),
    )
    db.executemany("INSERT INTO texts VALUES (?, ?)", ((n, passage[2]) for n, passage in numbered))


def _passages_of(gain: Gain) -> list[Passage]:
    return [*gain["passages"], *filter(None, [gain["lastMessage"]])]


def _session(db: Connection, agent: str, origin: Origin, is_out: bool) -> tuple[int | None, bool]:
    """The session's row id, and whether it is excluded. Only its own transcript sets its folder."""
    name, folder = session_name(agent, origin["session"]), _encoded(origin["folder"])
    db.execute(
        "INSERT OR IGNORE INTO sessions (name, agent, own_id, folder, is_out) VALUES (?,?,?,?,?)",
        (name, agent, origin["session"], folder, is_out),
    )
    if not origin["isSubagent"]:
        db.execute("UPDATE sessions SET folder = ? WHERE name = ?", (folder, name))
    session, was_out = db.execute(
        "SELECT id, is_out FROM sessions WHERE name = ?", (name,)
    ).fetchone()
    return session, is_out or was_out


@cache
def _project_of(folder: str) -> str:
    return clean(repository_of(os.fsdecode(_encoded(folder)))[0])


def _describe(
    db: Connection, session: int | None, address: bytes, origin: Origin, gain: Gain
) -> str:
    """Updates the session's details, and returns its project.

    A project that is known already is kept, since a worktree's folder may be gone by now.
    """
    db.execute(
        "UPDATE sessions SET is_summed = 0, at = max(at, ?), "
        "project = CASE WHEN project = '' OR (? AND began = 0) THEN ? ELSE project END "
        "WHERE id = ?",
        (gain["at"], not origin["isSubagent"], _project_of(origin["folder"]), session),
    )
    if not origin["isSubagent"]:
        db.execute(
            "UPDATE sessions SET transcript = :address, title = :title, branch = :branch, "
            "began = :began, billed_until = :billedUntil "
            # If a session has two transcripts, its details come from the later one.
            "WHERE id = :session AND (transcript IN (x'', :address) OR :at >= at)",
            {**gain, "address": address, "session": session},
        )
    return str(db.execute("SELECT project FROM sessions WHERE id = ?", (session,)).fetchone()[0])
