"""The demo's own index, which is filled from its sample sessions and from nothing else."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from agent_board.board.core.digest import digest
from agent_board.board.core.sessions import name_of
from agent_board.board.core.shapes import Session
from agent_board.board.core.times import DAY
from agent_board.board.index.database import with_database
from agent_board.board.index.shapes import Gain, Listed, Origin, Passage, Place, Request
from agent_board.board.index.updating import update
from agent_board.board.index.usage import session_total
from agent_board.board.index.view_types import Figures
from agent_board.board.live.indexing import LiveIndex
from agent_board.board.system.paths import Paths
from agent_board.cli.demo.sessions import Played, SampleSessions


class _SampleRecords:
    """A transcript's address is its session's id."""

    def __init__(self, paths: Paths, sessions: SampleSessions, models: dict[str, Any]) -> None:
        self._paths, self._sessions, self._models = paths, sessions, models

    def config_folders(self) -> list[tuple[str, str]]:
        return [(agent, self._paths.data) for agent in self._models]

    def transcripts(self, agent: str, config_folder: str) -> Iterator[Listed]:
        for address, played in self._sessions.played.items():
            if played.sample["agent"] == agent:
                yield address, digest(repr(self._passages(address))), 1

    def origin_of(self, agent: str, address: str) -> Origin:
        folder = self._sessions.played[address].folder
        return {"session": address, "folder": folder, "isSubagent": False}

    def gain_of(self, agent: str, address: str, origin: Origin, place: Place) -> Gain:
        played, passages = self._sessions.played[address], self._passages(address)
        return {
            "isWhole": True,
            "place": {},
            "title": played.sample["events"][0]["title"],
            "branch": played.sample["branch"],
            "began": played.at,
            "at": max(at for _, at, _ in passages),
            "passages": passages,
            "lastMessage": None,
            "requests": list(self._requests(address, played)),
            "bills": [],
            "billedUntil": None,
        }

    def _passages(self, address: str) -> list[Passage]:
        passages: list[Passage] = []
        for turn in self._sessions.turns[address]:
            at = turn["at"] or 0
            passages += [("prompt", at, turn["prompt"]), ("message", at, turn["message"])]
        passages += [("file", e["at"] or 0, e["path"]) for e in self._sessions.edits[address]]
        return passages

    def _requests(self, address: str, played: Played) -> Iterator[Request]:
        """A sample's `daily` has how many it made on each day, up to its last."""
        sample = played.sample
        model, context = (
            sample.get("model") or self._models[sample["agent"]]["model"],
            sample["context"],
        )
        tokens = context // 600, context // 120, context * 9 // 10, context // 15, 0
        for back, count in enumerate(reversed(sample.get("daily", [15]))):
            for number in range(count):
                key, at = f"{address} {back} {number}", played.at - back * DAY
                yield key, at, model, tokens, sample.get("costOfRequest"), False


class SampleIndex(LiveIndex):
    """It is small enough to be filled by a thread."""

    def __init__(self, paths: Paths, sessions: SampleSessions, models: dict[str, Any]) -> None:
        super().__init__(paths, _SampleRecords(paths, sessions, models), ())

    def total_of(self, session: Session) -> Figures | None:
        return self.read_whole(partial(session_total, name=name_of(session)))

    def close(self) -> None:
        """Waits for the indexing thread, which must not write while the folder is deleted."""
        self._idle.wait()

    def _fill(self) -> str:
        paths, records = self._paths, self._records
        with_database(paths.index, lambda db: update(db, paths, records, lambda *_: None))
        return ""
