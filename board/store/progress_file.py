"""Reading and rewriting the progress file, which a person may be editing meanwhile."""

from __future__ import annotations

import os
import time
from zlib import crc32

from agent_board.board.core.errors import BoardError, BusyError
from agent_board.board.core.times import local_date
from agent_board.board.markdown.editor_ticks import sightings_in, unstamped_days
from agent_board.board.markdown.journal_lines import task_key
from agent_board.board.markdown.progress import Progress
from agent_board.board.store import records
from agent_board.board.store.journal import note_hand_kept
from agent_board.board.store.sidecars import Sidecar
from agent_board.board.system import files
from agent_board.board.system.locks import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container

    from agent_board.board.core.shapes import Sequel
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.system.paths import Paths

    Preparation = Callable[[], None]

MAX_BYTES = 50_000_000
COMMAND_TIMEOUT = 10.0
_STILL_SECONDS = 0.02
_STALLED_SECONDS = 3
_TRIES = 20
_last_parsed: dict[tuple[int, int], Progress] = {}


class BeingSavedError(BusyError):
    pass


def read_progress(paths: Paths, known: Container[str] = ()) -> Progress:
    return _parse(paths, _read(paths.progress), known)


def conflict_copies(paths: Paths) -> list[str]:
    """The names of the versions of the progress file that a sync tool has left beside it."""
    folder, name = os.path.split(os.path.realpath(paths.progress))
    stem, suffix = os.path.splitext(name)
    try:
        names = files.list_folder(folder, suffix)
    except OSError:
        return []
    added = (each[len(stem) : len(each) - len(suffix)] for each in names if each.startswith(stem))
    return [f"{stem}{each}{suffix}" for each in added if _marks_a_conflict(each)]


def _marks_a_conflict(added: str) -> bool:
    """Such as `.sync-conflict-…`, ` (conflicted copy …)`, ` 2`, ` (1)` or OneDrive's `-HOST`."""
    if added[:1] == "-":  # So do our own files, and the user's other boards.
        host = _letters(os.uname().nodename.partition(".")[0])
        unnumbered = added.rpartition("-")[0] if added[-1].isdecimal() else added
        return bool(host) and host in (_letters(added), _letters(unnumbered))
    is_numbered = added[:1] == " " and added.strip(" ()").isdecimal()
    return is_numbered or (added[:1] in (" ", ".", "_") and "conflict" in added.lower())


def _letters(name: str) -> str:
    """macOS turns the name `Ann's Mac` into the host name `Anns-Mac`."""
    return "".join(filter(str.isalnum, name)).casefold()


def board_lock(paths: Paths, seconds: float = COMMAND_TIMEOUT) -> Lock:
    """Guards the progress file, journals and archives. Take a session's lock before this one."""
    return Lock(paths.board_lock, seconds)


def edit_progress(
    paths: Paths,
    change: Callable[[Progress], Preparation | None],
    timeout: float = COMMAND_TIMEOUT,
    only_session: Sidecar | None = None,
    sequel: Sequel | None = None,
) -> None:
    """Apply `change` under the board's lock; it runs again if an editor saved meanwhile.

    It writes no other file. What it returns may, and runs when only the rename is left to do.
    If it fills `sequel` in, that is recorded first, for the caller or the next writer to finish.
    """
    last_written = f"{paths.sessions}/written"
    deadline = time.monotonic() + timeout
    for _ in range(_TRIES):
        old, ours = _read(paths.progress), files.read_bytes(last_written)
        is_foreign = _fingerprint(old) != ours
        if is_foreign and (unsettled := _until_settled(paths.progress, old, ours)) > 0:
            if unsettled > max(_STILL_SECONDS, deadline - time.monotonic()):
                break
            time.sleep(unsettled)
            if _read(paths.progress) != old:
                continue
        _settle_killed_edits(paths, old)
        progress = _parse(paths, old, (), only_session)
        # This write is about to wipe out the time of the editor's save.
        sighted = Sightings(paths) if (is_foreign and old) or not only_session else None
        if sighted:
            sighted.see(_parse(paths, old, _EVERY_BLOCK) if only_session else progress)
        prepare = change(progress)
        new = progress.text().encode()
        if sequel:
            prepare = _recording_first(paths, sequel, old, new, prepare)
        if new == old and prepare:
            prepare()
        if new == old or _swap(paths.progress, old, new, prepare):
            try:
                if sighted:
                    if new != old and not only_session:
                        sighted.see(_parse(paths, new, _EVERY_BLOCK))
                    sighted.save()
                if new != old or (is_foreign and old):
                    files.replace(last_written, _fingerprint(new))
            except OSError:
                pass  # Without these a date is less exact, and the next writer waits a moment.
            return
    raise BeingSavedError(f"{paths.progress} is being saved by another program; try again")


def _settle_killed_edits(paths: Paths, data: bytes) -> None:
    if os.path.exists(paths.unfinished):
        from agent_board.board.store.unfinished import Unfinished

        Unfinished(paths).settle(files.decode(data, paths.progress))
    if os.path.exists(paths.sequel):
        from agent_board.board.store.task_changes import settle

        settle(paths, data)


def _recording_first(
    paths: Paths, sequel: Sequel, old: bytes, new: bytes, prepare: Preparation | None
) -> Preparation:
    from agent_board.board.store.task_changes import begin

    def record_and_prepare() -> None:
        begin(paths, sequel, old, new)
        if prepare:
            prepare()

    return record_and_prepare


class Sightings:
    """What was last seen of the hand-kept tasks, by which a tick in an editor gets its day."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._names: list[str] = []
        self._is_newer = False
        try:
            stored = dict((records.read_record("sightings", paths.sightings) or {}).get("seen", {}))
        except (BoardError, OSError, TypeError, ValueError) as error:
            stored, self._is_newer = {}, isinstance(error, records.NewerRecordError)
        self._stored = self._seen = {name: day for name, day in stored.items() if _is_day(day)}

    def days(self, progress: Progress) -> dict[Entry, str]:
        """The day on which a task was finished, for each whose stamp does not say it."""
        return unstamped_days(progress.entries, self._seen, self.saved_on()) if self._seen else {}

    def see(self, progress: Progress) -> None:
        """For a writer, which holds the board's lock and knows that the file is whole."""
        self._seen = sightings_in(progress.entries, self._seen, self.saved_on())
        self._names += [
            task_key(entry.project, entry.title)
            for entry in progress.entries
            if entry.is_hand_kept and any(step["status"] == "done" for step in entry.steps)
        ]

    def glimpse(self, progress: Progress) -> None:
        """For a reader, which may be the only one to see a task unticked before its next tick.

        It may have read half a save, so it forgets nothing.
        """
        seen = sightings_in(progress.entries, self._seen, self.saved_on(), only_known=True)
        self._seen = self._seen | seen
        try:
            self.save()
        except OSError:
            pass  # The board can be read where it cannot be written.

    def save(self) -> None:
        if self._seen != self._stored and not self._is_newer:
            records.write_record("sightings", self._paths.sightings, {"seen": self._seen})
        note_hand_kept(self._paths, self._names)

    def saved_on(self) -> str:
        now = time.time()
        return local_date(min(now, files.modified_at(self._paths.progress) or now))


def _is_day(day: object) -> bool:
    return day == "" or (isinstance(day, str) and len(day) == 10 and day.replace("-", "").isdigit())


class _EveryBlock:
    def __contains__(self, key: object) -> bool:
        return True


_EVERY_BLOCK = _EveryBlock()


def _parse(
    paths: Paths, data: bytes, known: Container[str], writing: Sidecar | None = None
) -> Progress:
    """A live view reads a text, edits it and reads the result, so the last parse is kept."""
    key = None if writing else (len(data), hash(data))  # The data itself may take 50 MB.
    if key and (last := _last_parsed.get(key)):
        return last.unedited()

    def complete(marker: dict[str, str]) -> dict[str, str]:
        from agent_board.board.store.formats.migrations import completed_marker

        name = marker["session"]
        try:
            if writing and writing.name == name:
                session = writing.stored()  # It has changed on disk, but remembers how it stood.
            else:
                session = Sidecar(paths, name).load() if name.isprintable() else None
        except (BoardError, OSError):
            return marker
        return completed_marker(marker, session) if session else marker

    _last_parsed.clear()
    text = files.decode(data, paths.progress)
    progress = Progress(text, known, writing.name if writing else "", complete)
    if key and not progress.needed_sidecars:
        _last_parsed[key] = progress
    return progress


def _read(path: str) -> bytes:
    if os.path.exists(path) and os.path.getsize(path) > MAX_BYTES:
        raise BoardError(f"{path} is over the limit of 50 MB; move old tasks to another file")
    return files.read_bytes(path)


def _fingerprint(data: bytes) -> bytes:
    return b"%d %d" % (crc32(data), len(data))


def _until_settled(path: str, data: bytes, last_written: bytes) -> float:
    """How many seconds to wait before trusting that no editor is half way through saving."""
    try:
        age = max(0, time.time() - os.path.getmtime(path))
    except FileNotFoundError:
        return _STILL_SECONDS if last_written else 0  # Some editors move it away while they save.
    # Others empty it and write it again, and would write on into the file that we had replaced.
    length = last_written.partition(b" ")[2]
    looks_cut = length.isdigit() and len(data) < int(length) and not data.endswith(b"\n")
    return (_STALLED_SECONDS if looks_cut else _STILL_SECONDS) - age


def _swap(path: str, old: bytes, new: bytes, prepare: Preparation | None) -> bool:
    def is_ready() -> bool:
        if prepare:
            if _read(path) != old:
                return False
            prepare()
        return _read(path) == old

    must_be_writable(path)
    return files.replace(path, new, durable=True, only_if=is_ready)


def must_be_writable(path: str) -> None:
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise BoardError(f"{path} is read-only")
