"""Reading and wording the board again and again, at the cost of what has changed."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.core.shapes import Evidence, Item, Session
from agent_board.board.core.times import local_date
from agent_board.board.document import DocumentWriter
from agent_board.board.language import Words
from agent_board.board.listing import listed_row, listing_of
from agent_board.board.live.stamps import board_stamps
from agent_board.board.markdown.progress import Progress
from agent_board.board.model.board import Board
from agent_board.board.model.rows import Row
from agent_board.board.model.session_rows import SILENT
from agent_board.board.reader import look_around, may_be_open, read_snapshot
from agent_board.board.snapshot import Group, Snapshot
from agent_board.board.store.progress_file import Sightings, read_progress
from agent_board.board.store.sidecars import read_sidecar
from agent_board.board.system.files import Stamp, stamp
from agent_board.board.system.paths import Paths

if TYPE_CHECKING:
    from agent_board.board.view_types import ListedRow, Listing

Key = TypeVar("Key")
Value = TypeVar("Value")

_SETTLING_SECONDS = 3  # Some evidence counts only once it is a few seconds old.
_SECOND_NS = 1_000_000_000
_CLOCK_TICK_NS = 50_000_000
# Every other field counts, also one that is added later. A card equals no card of another reading.
_COMPARED_APART = {"entry", "steps", "quiet"}
_fields_of = attrgetter(*sorted(set(Row.__slots__) - _COMPARED_APART))


class _Cache(Generic[Key, Value]):
    """Remembers only what the last reading asked for, so it never outgrows the board."""

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute
        self._earlier: dict[Key, Value] = {}
        self._current: dict[Key, Value] = {}

    def __call__(self, key: Key) -> Value:
        value = self._current.get(key) or self._earlier.get(key) or self._compute(key)
        self._current[key] = value
        return value

    def begin_reading(self) -> None:
        self._earlier, self._current = self._current, {}


class Rereader:
    """Not for two threads at once."""

    def __init__(
        self,
        paths: Paths,
        words: Words,
        observe: Callable[[Session], Evidence],
        project: str | None,
    ) -> None:
        self.error: Exception | None = None  # why the last reading left the progress file out
        self.sessions: list[Session] = []  # of the last reading
        self._paths = paths
        self._words = words
        self._observe = observe
        self._project = project
        self._home = os.path.expanduser("~")
        self._progress: tuple[object, Progress] | None = None  # with its file's version
        self._records = _Cache[tuple[str, object], Any](lambda key: read_sidecar(key[0]))
        self._cleaned = _Cache[str, str](lambda text: clean(text, self._home))
        self._stamps: list[Stamp] = []
        self._watched: list[Session] = []
        self._evidence: dict[str, Evidence] = {}
        self._items: list[Item] = []  # those that a Callee run may hold
        self._runs: dict[str, bool | None] = {}
        self._settled_at = 0.0

    def read(self, *, is_shown: bool = True) -> DocumentWriter:
        """A reading that is not shown leaves what is shown as outdated as it was."""
        paths, now = self._paths, time.time()
        for cache in (self._records, self._cleaned):
            cache.begin_reading()
        if is_shown:
            self._stamps = []  # A reading that fails leaves the board outdated.
        stamps = board_stamps(paths)
        try:
            progress, self.error = self._read_progress(), None
        except (BoardError, OSError) as error:
            progress, self.error = Progress(""), error  # Sessions have their sidecars.
        snapshot = read_snapshot(paths, now, progress, self._record)
        self.sessions, group = snapshot.sessions, look_around(snapshot, self._observe)
        if is_shown:
            self._watch(snapshot, group, now)
            self._stamps = stamps
        board = Board(snapshot, snapshot.inbox, group, self._words, now)
        writer = DocumentWriter(board, self._words, self._home, self._project)
        writer.text = self._cleaned
        return writer

    def is_outdated(self) -> bool:
        """Whether a file, or the evidence about a session, has changed since `read`."""
        if self._settled_at or board_stamps(self._paths) != self._stamps:
            return True
        watched = Snapshot(Progress(""))
        watched.sessions, watched.items = self._watched, self._items
        group = look_around(watched, self._observe)
        return (group.evidence, group.runs) != (self._evidence, self._runs)

    def _watch(self, snapshot: Snapshot, group: Group, now: float) -> None:
        """Note the evidence that `is_outdated` is to look at again."""
        self._watched = [
            session
            for session in filter(may_be_open, snapshot.sessions)
            if _may_change(session, group.evidence[name_of(session)], now)
        ]
        evidence = {name: group.evidence[name] for name in map(name_of, self._watched)}
        if any(self._evidence.get(name) != each for name, each in evidence.items()):
            began = max(
                each["session"]["updated"] if "session" in each else 0 for each in evidence.values()
            )
            self._settled_at = min(began, now) + _SETTLING_SECONDS
        elif now > self._settled_at:
            self._settled_at = 0
        self._evidence, self._runs = evidence, group.runs
        self._items = [item for item in snapshot.items if item["key"] in group.runs]

    def _read_progress(self) -> Progress:
        version = _version(self._paths.progress)
        if not self._progress or self._progress[0] != version:
            progress = read_progress(self._paths)
            Sightings(self._paths).glimpse(progress)
            self._progress = version, progress
        return self._progress[1]

    def _record(self, path: str) -> Any:
        return self._records((path, _version(path)))


class Relister:
    """A row keeps its wording while all that it was made from stays the same."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, ListedRow]] = {}
        self._today = ""

    def listing_of(self, writer: DocumentWriter) -> Listing:
        today = local_date(writer.board.now)  # Due dates are worded by it.
        earlier = self._kept if today == self._today else {}
        self._kept, self._today = {}, today

        def list_row(writer: DocumentWriter, row: Row) -> ListedRow:
            if row.shelf == "working" or row.resumes_at:  # Their remarks follow the clock.
                return listed_row(writer, row)
            sources, kept = _sources(writer, row), earlier.get(row.key)
            if not kept or kept[0] != sources:
                kept = sources, listed_row(writer, row)
            self._kept[row.key] = kept
            return kept[1]

        return listing_of(writer, list_row)


def _sources(writer: DocumentWriter, row: Row) -> object:
    """Without line numbers, which change with every edit further up in the file."""
    entry, steps = row.entry, row.steps
    return (
        _fields_of(row),
        steps if row.session else [(s["status"], s["text"], s.get("note")) for s in steps],
        entry and (entry.is_hand_kept, entry.pinned, entry.notes, entry.remarks),
        writer.place(row),
        writer.age(row),
    )


def _version(path: str) -> object:
    """Two writes in one tick of the file system's clock share a stamp, so a new file has none."""
    found = stamp(path)
    if not found:
        return None
    # HFS+ and ext3 keep whole seconds, and FAT only every other one.
    tick = _CLOCK_TICK_NS if found[1] % _SECOND_NS else 2 * _SECOND_NS + _CLOCK_TICK_NS
    return object() if abs(time.time_ns() - found[1]) < tick else found


def _may_change(session: Session, evidence: Evidence, now: float) -> bool:
    """The long dead are looked at only with the rest of the board."""
    return evidence.get("alive", False) or now - session["updated"] < SILENT
