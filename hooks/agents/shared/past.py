"""What a session said and edited, read from its transcript."""

from __future__ import annotations

import os
import time
from itertools import chain, islice, takewhile

from agent_board.board.system.files import size_of
from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.transcripts import MIB, WHOLE, records_back, records_from
from agent_board.hooks.agents.shared.turns import ASIDES, BEGINNINGS, ENDINGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.core.shapes import Edit, EditedFiles, PastTurn, Session, Turn
    from agent_board.hooks.recording.event import Record

_QUICK_SEARCH = 400  # records, for the prompt of a turn whose message is known
_RECENT = 4 * MIB
_ROW_IN_WRITING = 64 * 1024  # The last reading may have met only its first half.
_ROW_DELAY = 60  # seconds from the time in a row to its writing
_KEPT_FILES = 200


def turns_of(session: Session, count: int) -> list[PastTurn]:
    """Newest first. With a `count` of 1, a very long turn may come without its prompt."""
    return list(islice(_turns_back(_back(session), quick=count == 1), count))


def edits_of(session: Session, within: int = WHOLE, since: float = 0) -> list[Edit]:
    """Oldest first, with its subagents'. `within` is a number of bytes from a transcript's end."""
    if not (reader := registry.transcript_of(session["agent"])):
        return []
    # A rewind leaves the files as they are, so the edits of the turns that it took back count.
    found = (records_back(reader, path, within, reader.EDIT_SIGNS) for path, _ in _files(session))
    records = takewhile(lambda r: r["at"] >= since, chain.from_iterable(found))
    if delegated := registry.delegated_of(session["agent"]):
        return _edits(session, chain(records, delegated.subagent_edits(session, within, since)))
    return _edits(session, records)


def edited_files(session: Session, known: EditedFiles | None = None) -> EditedFiles:
    """It reads only what the transcript has gained since `known`, or since the last turn's hook."""
    now, size = time.time(), size_of(session["transcript"])
    known = known or session.get("edited") or {"paths": [], "size": 0, "at": 0, "isAll": True}
    if size == known["size"] and size and not session["subagents"]:
        return known
    gained = size - known["size"] if size >= known["size"] else size
    edits = edits_of(session, min(gained, _RECENT) + _ROW_IN_WRITING, known["at"] - _ROW_DELAY)
    paths = list(dict.fromkeys([*(each["path"] for each in reversed(edits)), *known["paths"]]))
    is_all = known["isAll"] and gained <= _RECENT and len(paths) <= _KEPT_FILES
    return {"paths": paths[:_KEPT_FILES], "size": size, "at": now, "isAll": is_all}


def began_at(session: Session) -> float | None:
    reader = registry.transcript_of(session["agent"])
    records = records_from(reader, list(_files(session))[-1][0]) if reader else ()
    return next((record["at"] for record, _ in records), None)


def _edits(session: Session, records: Iterator[Record]) -> list[Edit]:
    edits: list[Edit] = [
        {
            "path": os.path.normpath(os.path.join(session["cwd"], each["path"])),
            "patch": each.get("text", ""),
            "content": each.get("content"),
            "at": each["at"],
        }
        for each in records
        if each["kind"] == "edit" and _can_name_a_file(each["path"])
    ]
    edits.reverse()  # Those of one instant stay in order.
    return sorted(edits, key=lambda edit: edit["at"])


def _can_name_a_file(path: str) -> bool:
    try:
        return b"\0" not in os.fsencode(path)
    except UnicodeError:
        return False


def _files(session: Session) -> Iterator[tuple[str, int]]:
    """Newest first, each with the place where its part of the conversation ends."""
    yield session["transcript"], WHOLE
    if earlier := getattr(registry.transcript_of(session["agent"]), "earlier_files", None):
        yield from earlier(session)


def _back(session: Session) -> Iterator[Record]:
    if reader := registry.transcript_of(session["agent"]):
        for path, end in _files(session):
            yield from records_back(reader, path, WHOLE, end=end)


def _turns_back(records: Iterator[Record], *, quick: bool) -> Iterator[PastTurn]:
    records = (each for each in records if each["kind"] not in ASIDES)
    turn: list[Record] = []
    has_content = has_message = False
    while record := next(records, None):
        kind = record["kind"]
        if record.get("unsure") and not turn:
            continue
        # A skill's command leaves no prompt, so the end of the turn before must part the two.
        is_earlier = has_content and kind in ENDINGS and not record.get("text")
        if not is_earlier:
            turn.append(record)
        has_content |= kind in ("message", "call")
        has_message |= kind == "message"
        if is_earlier or kind in BEGINNINGS or (quick and has_message and _is_long(turn)):
            before = record if is_earlier else next(records, None)
            yield _turn(turn, is_first=before is None)
            records = chain([before] if before else [], records)
            turn, has_content, has_message = [], False, False
    if has_content:
        yield _turn(turn, is_first=True)


def _is_long(turn: list[Record]) -> bool:
    return len(turn) >= _QUICK_SEARCH


def _turn(records: list[Record], *, is_first: bool) -> PastTurn:
    """`records` are newest first. The message is all that was said after the last tool call."""
    from agent_board.hooks.recording.titles import own_words

    said: list[str] = []
    for record in records:
        if record["kind"] == "message" and record["text"] not in said:
            said.append(record["text"])
        elif said and record["kind"] in ("call", "result"):
            break
    endings = [each for each in records[:3] if each["kind"] in ENDINGS]
    failure = next((each for each in endings if each["kind"] != "turn_end"), None)
    opening, text = records[-1]["kind"], records[-1].get("text", "")
    return {
        "prompt": own_words(text) or text if opening == "prompt" else "",
        "message": "\n\n".join(reversed(said)),
        "at": records[0]["at"],
        "unprompted": opening in ("wake", "continued"),
        "ending": _ending(failure, has_ended=records[0]["kind"] in ENDINGS),
        "error": failure.get("text", "") if failure else "",
        "isFirst": is_first,
    }


def _ending(failure: Record | None, *, has_ended: bool) -> Turn:
    if failure:
        return "failed" if failure["kind"] == "error" else "interrupted"
    return "ended" if has_ended else "running"
