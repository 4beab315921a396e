"""What an adopted Gemini CLI session's transcript leaves out, and the log of typed lines has."""

from __future__ import annotations

import os

from agent_board.board.system.files import list_folder, modified_at
from agent_board.hooks.agents.gemini import transcript as reader
from agent_board.hooks.agents.gemini.typed import typed_in
from agent_board.hooks.agents.shared.transcripts import records_back

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Sighting


def observe_terminal(session: Session) -> Sighting:
    transcript, since = session["transcript"], session["turnAt"]
    chats = os.path.dirname(transcript)
    if modified_at(f"{os.path.dirname(chats)}/logs.json") < since:
        return {}
    typed = typed_in(transcript, since)
    for each in typed:
        if each.leaves or (each.may_leave and _was_another_opened(transcript, each.at)):
            return {"alive": False, "quit": each.leaves}
    if typed and session["turn"] != "running" and not typed[-1].text.startswith("/"):
        # The transcript's prompt counts only once it is answered, unless it was seen typed.
        newest = next(records_back(reader, transcript), None)
        if newest and newest["kind"] == "prompt" and newest["at"] >= typed[-1].at:
            answered = [request["id"] for request in session["requests"]]
            return {"status": "busy", "at": newest["at"], "settled": answered}
    return {}


def _was_another_opened(transcript: str, since: float) -> bool:
    chats = os.path.dirname(transcript)
    others = {f"{chats}/{name}" for name in list_folder(chats, ".jsonl")} - {transcript}
    return any(modified_at(path) > since for path in others)
