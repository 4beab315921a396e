"""Applying to a session, through the reducer, what its agent's own records say beyond its hooks.

A reader does this to a copy in memory. A hook does it to the sidecar, before its own event.
"""

from __future__ import annotations

import marshal
import os

from agent_board.board.core.sessions import DIALOGS, message_ids
from agent_board.board.system.files import modified_at
from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.transcripts import records_back
from agent_board.hooks.agents.shared.turns import ENDINGS, current_turn, note_edits, open_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Evidence, Question, Session
    from agent_board.board.system.paths import Paths
    from agent_board.hooks.recording.event import Event, Record, Sighting

_FROM_THE_MODEL = ("message", "call")
_FAILURES = 3
_HOOK_DELAY = 2  # seconds from a row to the hook for it
_PROMPT_DELAY = 0.5  # from a prompt's hook to its row, unless it waited in a queue
_logged: set[str] = set()


def observe(session: Session, *, detailed: bool = False, log_in: Paths | None = None) -> Evidence:
    """Agents' files are private and may change, so an adapter's fault costs only its evidence.

    `detailed` adds what a running turn is doing. A caller that may write names a board to `log_in`.
    """
    catching_up = _CatchingUp(session)
    try:
        catching_up.with_transcript()
        if observer := registry.observer_of(session["agent"]):
            catching_up.with_sighting(observer.observe(catching_up.session))
        if detailed and catching_up.session["turn"] == "running":
            catching_up.note_activity()
    except Exception as error:
        fault = f"{session['agent']}: {type(error).__name__}: {error}"
        if log_in and fault not in _logged:
            from agent_board.board.store.hook_log import record_adapter_fault

            _logged.add(fault)
            record_adapter_fault(log_in, fault)
    return catching_up.evidence


def caught_up(session: Session) -> Session:
    """For a hook: by the transcript alone, since the rest describes only this moment."""
    catching_up = _CatchingUp(session)
    try:
        catching_up.with_transcript()
    except Exception:
        return session  # `doctor` meets the same fault, and names it.
    return catching_up.session


def _is_wordless(ending: Record) -> bool:
    return ending["kind"] != "interrupt" and not ending.get("text")


class _CatchingUp:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.evidence: Evidence = {}

    def with_transcript(self) -> None:
        missed = self._missed()
        for index, record in enumerate(missed):
            kind, at, is_running = record["kind"], record["at"], self.session["turn"] == "running"
            if kind == "prompt":
                self._prompt(record, is_running)
            elif kind == "wake" and not is_running:
                self._apply({"kind": "wake"}, at)
            elif kind in ("continued", *_FROM_THE_MODEL) and not is_running:
                self._apply({"kind": "continued"}, at)
            elif kind in ENDINGS and is_running:
                self._end_turn(record, missed[:index])
        if self.session["turn"] == "failed":
            self._note_limit()

    def with_sighting(self, sighting: Sighting) -> None:
        session, status, at = self.session, sighting.get("status"), sighting.get("at", 0)
        if "alive" in sighting:
            self.evidence["alive"] = sighting["alive"]
        if "doubt" in sighting:
            self.evidence["doubt"] = sighting["doubt"]
        if sighting.get("rewound"):
            self._apply({"kind": "rewind"}, 0)
        if "goes_on_in" in sighting:
            self._apply({"kind": "interrupt", "unstarted": True}, 0)
            self.session["transcript"], self.session["endedAt"] = sighting["goes_on_in"], None
            self.session.pop("quit", None)
        if sighting.get("quit"):
            self._apply({"kind": "end", "deliberate": True}, 0)
        self._note_life(sighting.get("activeAt", 0))
        settled = sighting.get("settled", []) + [
            request["id"]
            for request in session["requests"]
            if request["kind"] in DIALOGS and status not in (None, "waiting") and at > request["at"]
            # The end of the main agent's turn says nothing about a subagent's dialog.
            if not request["owner"] or status in ("busy", "idle")
        ]
        if settled:
            self._apply({"kind": "settled", "ids": settled}, 0)
        for subagent in sighting.get("ended_subagents", ()):
            self._apply({"kind": "subagent_end", "owner": subagent}, 0)
        if status and at >= session["turnAt"]:
            self._follow_status(sighting, at)

    def note_activity(self) -> None:
        records = list(current_turn(self.session))
        self._note_life(records[0]["at"] if records else 0)
        for call in open_calls(records)[-1:]:
            tool, subject = call.get("tool", ""), call.get("text", "")
            self.evidence["running"] = {"tool": tool, "subject": subject, "at": call["at"]}
        commands = {r.get("id"): r.get("text", "") for r in records if r["kind"] == "call"}
        failures: dict[str, int] = {}
        mended = {""}
        for record in records:
            if record["kind"] == "edit":
                break  # To fail, change something and try again is ordinary work.
            command = commands.get(record.get("id"), "") if record["kind"] == "result" else ""
            if not record.get("failed"):
                mended.add(command)
            elif command not in mended:
                failures[command] = failures.get(command, 0) + 1
        if failures and max(failures.values()) >= _FAILURES:
            self.evidence["failing"] = max(failures.items(), key=lambda pair: pair[1])

    def _missed(self) -> list[Record]:
        """The current turn's records since the session last changed, oldest first."""
        session = self.session
        asked = [r["at"] for r in session["requests"] if r["kind"] in DIALOGS and not r["owner"]]
        since = max([session["turnAt"], *asked])
        if not self._may_have_news(since):
            return []
        missed: list[Record] = []
        is_told = session["turn"] == "running" and "adopted" not in session
        for record in current_turn(session):
            if record["at"] <= since and not self._outran_hook(record, since):
                break
            self._note_life(record["at"])
            if is_told and not missed and record["kind"] not in ENDINGS:
                break  # It is running, as its hooks said. This usual case must be quick.
            missed.append(record)
        return missed[::-1]

    def _may_have_news(self, since: float) -> bool:
        if written := modified_at(self.session["transcript"]):
            return written >= since - _HOOK_DELAY
        is_ahead = getattr(registry.transcript_of(self.session["agent"]), "is_ahead", None)
        return bool(is_ahead and is_ahead(self.session))

    def _outran_hook(self, record: Record, since: float) -> bool:
        """A queued prompt, or another hook's refusal, can be written while our hook still runs."""
        session, at = self.session, record["at"]
        if session["turn"] == "running":
            is_next = "refused" in record
        else:
            is_next = record["kind"] == "prompt" and at > session["promptAt"] + _PROMPT_DELAY
        return is_next and at > since - _HOOK_DELAY

    def _note_limit(self) -> None:
        """The latest word on a usage limit is next to the error, and no hook carries it."""
        reader = registry.transcript_of(self.session["agent"])
        for record in records_back(reader, self.session["transcript"]) if reader else ():
            if record["kind"] == "limit":
                event: Event = {"kind": "limit", "resets_at": record.get("resets_at", 0)}
                self._apply({**event, "resumes": record.get("resumes", False)}, 0)
            if record["kind"] not in (*ENDINGS, "usage"):
                return

    def _prompt(self, record: Record, is_running: bool) -> None:
        text, session = record.get("text", ""), self.session
        if is_running and record.get("unsure") and "adopted" not in session:
            return
        arrived = self.evidence["arrived"] = message_ids(text)
        # A prompt's row may be written just after its hook ran.
        if not is_running or "adopted" in session or record["at"] > session["promptAt"] + 60:
            self._apply({"kind": "prompt", "text": text, "relayed": bool(arrived)}, record["at"])

    def _end_turn(self, ending: Record, earlier: list[Record]) -> None:
        if _is_wordless(ending):
            said = [each.get("text", "") for each in earlier if each["kind"] == "message"]
            if (not said and self._undo_prompt(ending["at"])) or "refused" in ending:
                return
            if ending["kind"] == "turn_end":
                ending = {**ending, "text": "".join(said[-1:])}
        event = self._event_for(ending)
        for record in earlier if ending["kind"] == "turn_end" else ():
            if "ending" in record:
                event.update(record["ending"])
        self._apply(event, ending["at"])

    def _undo_prompt(self, at: float) -> bool:
        """Another hook can refuse a prompt after ours has seen it. Then the last ending stands."""
        for record in current_turn(self.session):
            if record["kind"] not in ENDINGS:
                return False
            if not _is_wordless(record):
                self._apply(self._event_for(record), at)
                return True
        self._apply({"kind": "interrupt", "unstarted": True}, at)
        return True

    def _event_for(self, ending: Record) -> Event:
        if ending["kind"] == "interrupt":
            return {"kind": "interrupt"}
        if ending["kind"] == "turn_end":
            ended: Event = {"kind": "turn_end", "text": ending.get("text", "")}
            ended["background"] = self.session["background"]
            note_edits(self.session["agent"], self.session["transcript"], ended)
            return ended
        event: Event = {"kind": "fail", "text": ending.get("text", "")}
        event["resets_at"] = ending.get("resets_at", 0)
        event["resumes"] = ending.get("resumes", False)
        return event

    def _follow_status(self, sighting: Sighting, at: float) -> None:
        session, status = self.session, sighting["status"]
        is_running = session["turn"] == "running"
        if status == "failed" and is_running:
            self._apply({"kind": "fail", "text": sighting.get("reason", "")}, at)
        elif session["endedAt"]:
            return
        elif status in ("idle", "interrupted") and is_running:
            if status == "interrupted" or not self._undo_prompt(at):
                self._apply({"kind": "interrupt"}, at)
        elif status == "busy" and not is_running and session["tasks"]:
            self._apply({"kind": "wake"}, at)
        elif status == "waiting" and (at > session["updated"] or "adopted" in session):
            self._infer_dialog(sighting, at)

    def _infer_dialog(self, sighting: Sighting, at: float) -> None:
        if any(request["kind"] in DIALOGS for request in self.session["requests"]):
            return
        questions: list[Question] = [{"text": "", "note": "", "options": []}]
        unknown: Event = {"kind": "ask", "request": "dialog", "questions": questions}
        event = sighting.get("asking", unknown)
        event["id"], event["inferred"] = f"inferred{int(at * 1000)}", True
        self._apply(event, at)
        if sighting.get("unconfirmed"):
            self.evidence["guessed"] = True
        if "detail" in event:
            self.evidence["details"] = {event["id"]: event["detail"]}

    def _note_life(self, at: float) -> None:
        if at > self.evidence.get("activeAt", 0):
            self.evidence["activeAt"] = at

    def _apply(self, event: Event, at: float) -> None:
        from agent_board.hooks.recording.reducer import reduce

        if "session" not in self.evidence:
            copy = marshal.loads(marshal.dumps(self.session))  # type: ignore[arg-type]
            self.session = self.evidence["session"] = copy
        session = self.session
        updated, ended_at = session["updated"], session["endedAt"]
        reduce(session, event, at or updated, os.path.expanduser("~"))
        session["updated"], session["endedAt"] = max(updated, at), ended_at
