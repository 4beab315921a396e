"""One session as every view shows it when it is opened. All text is masked."""

from __future__ import annotations

import os
import time

from agent_board.board.core.cleaning import clean, redact
from agent_board.board.core.sessions import name_of
from agent_board.board.core.times import clock_time
from agent_board.board.listing import REMARK_LENGTH, activity_of, listed_row
from agent_board.board.sessions.lookup import session_of, state_of
from agent_board.board.store.sidecars import Sidecar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import PastTurn, Session
    from agent_board.board.document import DocumentWriter
    from agent_board.board.model.rows import Row
    from agent_board.board.sessions.transcripts import Transcripts
    from agent_board.board.system.paths import Paths
    from agent_board.board.view_types import SessionDetail, SessionMeters, ShownTurn

MAX_TURNS = 1000
_NAMED_FILES = 20
_LONGEST_PROMPT = 50_000
_WRITING_SECONDS = 2  # A turn's hook can run before its last rows are in the transcript.


def session_detail(
    paths: Paths,
    writer: DocumentWriter,
    row: Row,
    transcripts: Transcripts,
    meters: SessionMeters,
    count: int = 1,
) -> SessionDetail:
    session, listed = session_of(row), listed_row(writer, row)
    turns = _turns(paths, session, transcripts, max(1, min(count, MAX_TURNS)))
    is_unfinished = session["turn"] == "running" and turns[0]["ending"] == "running"
    if is_unfinished and not (row.is_open or row.archived):
        turns[0]["ending"] = "interrupted"  # It was killed, so its last words are no result.
    shortened = activity_of(writer, row, REMARK_LENGTH)
    return {
        "session": listed["session"],
        "id": writer.text(session["id"]),
        "agent": listed["agent"],
        "place": listed["place"],
        "folder": writer.text(session["cwd"]),
        "title": listed["title"],
        "state": state_of(row),
        "why": writer.text(_why(writer, row)),
        "key": row.key,
        "reviewId": row.review_id,
        "unread": row.unread,
        "actions": ["open", "resume"] if row.archived else listed["actions"],
        "remarks": [each for each in listed["remarks"] if each[0] != shortened],
        "activity": activity_of(writer, row),
        "meters": meters,
        "turns": [_shown(writer, turn) for turn in turns],
        "earlier": bool(turns) and not turns[-1]["isFirst"],
    }


def edited_line(writer: DocumentWriter, row: Row, transcripts: Transcripts) -> str:
    """Names the files that it edited; "" if there are none."""
    words, session = writer.words, session_of(row)
    edited = transcripts.edited_files(session)
    names = [writer.text(path.removeprefix(f"{session['cwd']}/")) for path in edited["paths"]]
    if len(names) > _NAMED_FILES:
        names = [*names[:_NAMED_FILES], words.say("more", n=len(names) - _NAMED_FILES)]
    listed = words["listSeparator"].join(names)
    return listed and words.say("editedFiles" if edited["isAll"] else "editedLately", names=listed)


def _turns(paths: Paths, session: Session, transcripts: Transcripts, count: int) -> list[PastTurn]:
    turns = transcripts.turns_of(session, count)
    while turns and _is_being_written(session, turns[0]):
        time.sleep(0.05)
        turns = transcripts.turns_of(session, count)
    # What the person last asked for was answered in the turn before.
    if count == 1 and turns and (turns[0]["unprompted"] or not turns[0]["message"]):
        turns = transcripts.turns_of(session, 2)
    if not turns:
        return _kept_turn(paths, session)
    latest = turns[0]
    if session["turn"] == "running" and latest["at"] < session["promptAt"] - _WRITING_SECONDS:
        return [{**_kept_turn(paths, session)[0], "isFirst": False}, *turns]
    if not (latest["prompt"] or latest["unprompted"]):
        latest["prompt"] = session["prompt"]
    # Some agents record no interrupt or error.
    if session["turn"] in ("interrupted", "failed") and latest["ending"] == "running":
        latest["ending"] = session["turn"]
    return turns


def _is_being_written(session: Session, latest: PastTurn) -> bool:
    is_new = 0 <= time.time() - session["turnAt"] < _WRITING_SECONDS
    is_behind = latest["ending"] == "running" or latest["at"] < session["promptAt"]
    return session["turn"] == "ended" and is_new and is_behind


def _kept_turn(paths: Paths, session: Session) -> list[PastTurn]:
    """The one turn that the board knows of by itself."""
    message = session["message"] if session["turn"] == "ended" else ""
    whole = Sidecar(paths, name_of(session)).read_message()
    return [
        {
            "prompt": session["prompt"],
            "message": whole if message and clean(whole) == message else message,
            "at": session["turnAt"],
            "unprompted": False,
            "ending": session["turn"],
            "error": "",
            "isFirst": True,
        }
    ]


def _shown(writer: DocumentWriter, turn: PastTurn) -> ShownTurn:
    words, home = writer.words, os.path.expanduser("~")
    notes = {
        words["turnUnprompted"]: turn["unprompted"],
        words["turnInterrupted"]: turn["ending"] == "interrupted",
        writer.text(words.say("turnFailed", reason=turn["error"])): turn["ending"] == "failed",
    }
    prompt = turn["prompt"]
    if len(prompt) > _LONGEST_PROMPT:  # Cut at a space, since half a secret would not be masked.
        prompt = f"{prompt[:_LONGEST_PROMPT].rpartition(' ')[0]} …"
    return {
        "prompt": "\n".join(redact(prompt, home).splitlines()),
        # In a terminal, a carriage return would let the rest of a line hide its start.
        "message": "\n".join(redact(turn["message"], home).splitlines()),
        "time": clock_time(turn["at"], writer.board.now),
        "note": " ".join(note for note, applies in notes.items() if applies),
    }


def _why(writer: DocumentWriter, row: Row) -> str:
    """Why it is in its list."""
    session, words, now = session_of(row), writer.words, writer.board.now
    if row.cards:
        return words.say("whyNeeds", time=clock_time(row.cards[0].at or now, now))
    turn, at = session["turn"], session["turnAt"]
    if row.archived:
        return words.say("whyPast", time=time.strftime("%Y-%m-%d %H:%M", time.localtime(at)))
    if row.shelf == "done":
        key, at = "whyDone", row.finished_at or at
    elif row.shelf == "stopped":
        key, at = "whyStopped", session["endedAt"] or row.at or at
    elif row.shelf == "working":
        key = "whyWorking" if turn == "running" else "whySubagents"
    elif row.dismissed:
        key = "whyDismissed"
    elif row.unconfirmed:
        key, at = "whyUnconfirmed", now - row.quiet
    else:
        key = {"interrupted": "whyInterrupted", "failed": "whyFailed"}.get(turn, "whyWaiting")
    return words.say(key, time=clock_time(at, now))
