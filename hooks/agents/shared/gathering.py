"""Boiling a transcript's records down to what the index keeps."""

from __future__ import annotations

import os
from functools import lru_cache
from operator import itemgetter
from zlib import crc32

from agent_board.board.core.cleaning import clean, redact
from agent_board.board.core.redaction import LOOKAHEAD
from agent_board.board.core.times import LAST_TIME
from agent_board.hooks.agents.shared.payloads import MOST_TOKENS
from agent_board.hooks.agents.shared.transcripts import MIB, ODD_ROW, lines_from, rows_among
from agent_board.hooks.recording.titles import TITLE_LENGTH, own_words, title_from_prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from agent_board.board.index.shapes import Bill, Gain, Origin, Passage, Place, Request, Tokens
    from agent_board.hooks.agents.shared.contract import History
    from agent_board.hooks.recording.event import Payload, Record

LONGEST_TEXT = 50_000
_MOST_DOLLARS = 1e9
_COUNTS = itemgetter("input", "output", "cacheRead", "cacheCreation")
_SEAM = 256  # bytes before an offset, which show that the file has only grown
_START: Place = {
    "offset": 0,
    "size": 0,
    "seam": "",
    "began": 0,
    "at": 0,
    "name": "",  # the agent's
    "isNamedByPerson": False,
    "title": "",  # from a prompt
    "saysEnough": False,
    "branch": "",
    "model": "",
    "turn": "",
    "said": [],  # since the last call or prompt
    "saidAt": 0,
    "total": "",  # the last running total
    "isExact": False,  # its requests have records of their own, so running totals are repeats
    "hasBill": False,
    "billedUntil": None,
}


def gather(agent: str, part: History, address: str, origin: Origin, place: Place) -> Gain:
    whole = part.whole_rows(address)
    is_whole = whole is not None or place.keys() != _START.keys() or _was_replaced(address, place)
    gathering = _Gathering(agent, origin, dict(_START if is_whole else place))
    place = gathering.place

    def lines() -> Iterator[bytes]:
        offset = place["offset"]
        # A large buffer, since Python is slow to find the end of a line that overruns it.
        for line in lines_from(address, offset, MIB):
            offset += len(line)
            yield line
        place["offset"] = offset

    if whole is None:
        place["size"] = os.stat(address).st_size
    gathering.read(part, rows_among(part.worth_parsing(lines())) if whole is None else iter(whole))
    if whole is None:
        place["seam"] = _seam(address, place["offset"])
    return gathering.gain(part.name_of(address, origin["session"]), is_whole)


def _seam(path: str, offset: int) -> str:
    with open(path, "rb") as file:
        file.seek(max(0, offset - _SEAM))
        return f"{os.fstat(file.fileno()).st_ino} {crc32(file.read(min(offset, _SEAM)))}"


def _was_replaced(path: str, place: Place) -> bool:
    """A file that has changed without growing was rewritten."""
    has_grown = os.stat(path).st_size > place["size"]
    return not has_grown or _seam(path, place["offset"]) != place["seam"]


class _Gathering:
    def __init__(self, agent: str, origin: Origin, place: Place) -> None:
        self.place = place
        self._agent, self._origin = agent, origin
        self._home = os.path.expanduser("~")
        self._passages: dict[tuple[Any, str], float] = {}
        self._used: dict[str, tuple[Record, str]] = {}  # with the model that was set then
        self._bills: list[Bill] = []

    def _handlers(self) -> dict[str, Callable[[Record], None]]:
        handlers: dict[str, Callable[[Record], None]] = {
            "usage": self._usage,
            "edit": self._edit,
            "setting": self._setting,
        }
        if not self._origin["isSubagent"]:
            handlers |= {"message": self._message, "turn_end": self._turn_end}
            handlers |= dict.fromkeys(("prompt", "wake", "continued"), self._beginning)
            handlers |= dict.fromkeys(("call", "result"), self._call)
            handlers |= {"name": self._name, "bill": self._bill}
        return handlers

    def read(self, part: History, rows: Iterator[Payload]) -> None:
        place, handlers = self.place, self._handlers()
        for row in rows:
            try:
                for record in part.records_of(row):
                    if not 0 <= (at := record["at"]) < LAST_TIME:
                        break
                    if at > place["at"]:
                        place["began"], place["at"] = place["began"] or at, at
                        if place["hasBill"]:
                            place["billedUntil"] = place["billedUntil"] or at
                    if handle := handlers.get(record["kind"]):
                        handle(record)
            except ODD_ROW:
                continue  # A row in a shape that the reader does not know says nothing.

    def gain(self, name: str, is_whole: bool) -> Gain:
        place = self.place
        place["said"] = list(map(self._masked, place["said"]))
        last: Passage = ("message", place["saidAt"], "\n\n".join(place["said"]))
        return {
            "isWhole": is_whole,
            "place": place,
            "title": clean(name, self._home, TITLE_LENGTH) or place["name"] or place["title"],
            "branch": place["branch"],
            "began": place["began"],
            "at": place["at"],
            "passages": [(kind, at, text) for (kind, text), at in self._passages.items() if text],
            "lastMessage": last if last[2] else None,
            "requests": list(self._requests()),
            "bills": self._bills,
            "billedUntil": place["billedUntil"],
        }

    def _masked(self, text: str) -> str:
        """It is masked before it is cut, since half a secret would not be."""
        masked = redact(text[: LONGEST_TEXT + LOOKAHEAD], self._home)
        is_cut = len(text) > LONGEST_TEXT + LOOKAHEAD
        return masked[:-LOOKAHEAD] if is_cut else masked

    def _beginning(self, record: Record) -> None:
        place, text = self.place, record.get("text", "")
        if place["said"]:
            said = "\n\n".join(map(self._masked, place["said"]))
            self._passages["message", said], place["said"] = place["saidAt"], []
        if record["kind"] == "prompt" and text:
            self._passages["prompt", self._masked(own_words(text) or text)] = record["at"]
            if not place["saysEnough"]:
                title, place["saysEnough"] = title_from_prompt(text, self._home)
                place["title"] = title if place["saysEnough"] else place["title"] or title

    def _message(self, record: Record) -> None:
        if (text := record["text"].strip()) not in self.place["said"]:
            self.place["said"], self.place["saidAt"] = [*self.place["said"], text], record["at"]

    def _turn_end(self, record: Record) -> None:
        if record.get("text") and not self.place["said"]:
            self._message(record)

    def _call(self, _: Record) -> None:
        self.place["said"] = []

    def _edit(self, record: Record) -> None:
        path = record["path"].removeprefix(f"{self._origin['folder']}/")
        self._passages["file", _cleaned(path, self._home)] = record["at"]

    def _name(self, record: Record) -> None:
        is_persons = not record.get("unsure")
        if is_persons or not self.place["isNamedByPerson"]:
            self.place["name"] = clean(record["text"], self._home, TITLE_LENGTH)
            self.place["isNamedByPerson"] = is_persons

    def _setting(self, record: Record) -> None:
        place = self.place
        place["turn"] = str(record.get("id") or place["turn"])
        place["model"] = _cleaned(record.get("model") or place["model"])
        place["branch"] = _cleaned(record.get("text") or place["branch"])
        place["isExact"] |= record.get("exact", False)

    def _usage(self, record: Record) -> None:
        place, key = self.place, record["id"]
        if record.get("unsure"):
            if place["isExact"] or key == place["total"]:
                return
            # A fork replays its parent's totals within the parent's turns.
            place["total"], key = key, f"{place['turn']} {key}"
        else:
            place["isExact"] = True
        self._used[key] = record, place["model"]  # A message's last row has its final counts.

    def _requests(self) -> Iterator[Request]:
        own = self._origin["session"]
        for name, (record, model) in self._used.items():
            try:
                tokens, cost = _tokens(record), _cost(record)
                model = _cleaned(record.get("model") or model)
            except ODD_ROW:
                continue
            if any(tokens) and record["at"]:
                key, is_copy = f"{self._agent} {name!a}", record.get("session", own) != own
                yield key, record["at"], model, tokens, cost, is_copy

    def _bill(self, record: Record) -> None:
        models: dict[str, Any] = {}
        for each in record["totals"]:
            model, tokens, cost = _cleaned(each["model"]), _tokens(each), _cost(each)
            if model in models:
                before, paid = models[model]
                tokens = tuple(map(sum, zip(tokens, before, strict=True)))  # type: ignore[assignment]
                cost = cost and paid and cost + paid
            models[model] = tokens, cost
        account = f"{self._agent} {record['id']!a}"
        self._bills.append({"account": account, "at": self.place["at"], "models": models})
        self.place["hasBill"], self.place["billedUntil"] = True, None


_cleaned = lru_cache(1024)(clean)


def _tokens(record: Record) -> Tokens:
    fresh, output, reads, writes = _COUNTS(record["tokens"])
    hour_writes = record.get("hour_writes", 0)
    # One test for all: `|` takes only whole numbers, and keeps any minus sign or high bit.
    if not 0 <= fresh | output | reads | writes | hour_writes < MOST_TOKENS:
        raise ValueError("not a count of tokens")
    return fresh, output, reads, writes, hour_writes if hour_writes < writes else writes


def _cost(record: Record) -> float | None:
    """An agent says 0 when it has no price."""
    cost = record.get("cost")
    return float(cost) if cost and 0 < cost < _MOST_DOLLARS else None
