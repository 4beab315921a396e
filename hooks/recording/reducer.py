"""How an event changes a session. Pure, and the same for every agent."""

from __future__ import annotations

from agent_board.board.core.digest import digest
from agent_board.board.core.sessions import DIALOGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.core.shapes import Question, Request, RequestKind, Session, Turn
    from agent_board.hooks.recording.event import Event
    from agent_board.hooks.recording.tasks import Tasks

_AFTER_TURN = ("closing", "error")
_SIGNS_OF_LIFE = ("start", "prompt", "wake", "tool", "ask")
_KEPT_DENIALS = 5
_MAX_REQUESTS = 50


def reduce(session: Session, event: Event, now: float, home: str) -> None:
    """Apply `event` to `session` in place. Text is cleaned here, before anything stores it."""
    reduction = _Reduction(session, event, now, home)
    if event["kind"] == "tool" and session["turn"] == "ended" and not event.get("owner"):
        # A hook can outlast its turn. If the agent really went on, its transcript says so.
        return reduction.note_call()
    if event["kind"] != "start" and not (event["kind"] == "end" and session["endedAt"]):
        session["updated"] = now
    session["hooked"] |= event["kind"] != "report"
    # A late word from a subagent, or a late report, does not bring a closed session back.
    if (event["kind"] in _SIGNS_OF_LIFE and not event.get("owner")) or not session["hooked"]:
        session["endedAt"] = None
        session.pop("quit", None)
    getattr(reduction, event["kind"])()
    if name := event.get("name"):
        reduction.tasks().name(name)
    return None


class _Reduction:
    """One method for each kind of event."""

    def __init__(self, session: Session, event: Event, now: float, home: str) -> None:
        self.session = session
        self.event = event
        self.now = now
        self.home = home
        self.owner = event.get("owner", "")

    def start(self) -> None:
        if self.session["turn"] == "running":
            self._set_turn("interrupted")  # The process that ran it was killed.
        self._stop_everything()

    def compacted(self) -> None:
        pass

    def prompt(self) -> None:
        from agent_board.hooks.recording.titles import own_words

        session, text = self.session, self.event.get("text", "")
        answers = any(r["kind"] not in DIALOGS for r in session["requests"])
        if not (self.event.get("relayed") and session["turn"] == "running"):
            self._close(self._dialogs().__contains__)  # Nobody can type while one is open.
            session["denied"] = []  # A message that joins the turn may be a denial's reason.
        # A reply from the board answers one card; the person at the terminal has seen them all.
        outdated = _AFTER_TURN if self.event.get("relayed") else (*_AFTER_TURN, "async")
        self._close(lambda request: request["kind"] in outdated)
        self._drop_answered()
        if not self.event.get("relayed"):  # One of the board's may have been on its way already.
            session.pop("stopAsked", None)
        session["turn"], session["turnAt"], session["woken"] = "running", self.now, False
        session["offer"] = ""
        session["prompt"] = self._clean(own_words(text)) or session["prompt"]
        session.setdefault("beganAt", session["promptAt"] or self.now)
        session["promptAt"] = self.now
        self.tasks().prompt(text, self.event.get("title", ""), answers=answers)

    def wake(self) -> None:
        if self.session["turn"] != "running":
            self.session["woken"], self.session["wokenAt"] = True, self.now
            self._set_turn("running")

    def continued(self) -> None:
        self.session["offer"] = ""
        self._note_activity()

    def tool(self) -> None:
        self._note_activity()
        self.note_call()

    def note_call(self) -> None:
        if self.event.get("calling"):
            self.session["callingAt"] = self.now
        if self.session["requests"]:
            self.settled()

    def ask(self) -> None:
        event, kind = self.event, self.event["request"]
        self._note_activity()
        call = digest(event.get("call", ""))
        if kind in DIALOGS:
            replaced = self._dialogs([call] if event.get("alongside") else None)
            self._close(replaced.__contains__)
        self._open(kind, event["questions"], call)

    def settled(self) -> None:
        event = self.event
        if "answered" in event:
            self._drop_answered()
            self._set_turn("running")
        elif "ids" in event:
            self._close_dialogs([r for r in self.session["requests"] if r["id"] in event["ids"]])
        else:
            calls = list(map(digest, event["calls"])) if "calls" in event else None
            self._close_dialogs(self._dialogs(calls))

    def denied(self) -> None:
        self._note_denial(self._clean(self.event["text"]))

    def plan(self) -> None:
        self.tasks().plan(self.event["steps"], partial=self.event.get("partial", False))

    def report(self) -> None:
        finished = self.tasks().report(self.event)
        state = self.event.get("state")
        if not state and not self.session["hooked"]:
            state = "done" if finished else "working"
        if state == "working":
            self._set_turn("running")
        elif state == "ended":
            self.end()
        elif state:
            self._set_turn("ended")

    def turn_end(self) -> None:
        from agent_board.hooks.endings import read_ending

        session, text = self.session, self.event.get("text", "")
        if "text" not in self.event and session["turn"] == "ended":
            return  # The final message came first, in an event of its own.
        # Work that a command or a subagent did shows no edit, but may have finished the task.
        finished = any((task["finishedAt"] or 0) > session["promptAt"] for task in session["tasks"])
        edited = finished or self.event.get("edited")
        kind, asked, options = read_ending(text, session["prompt"], edited)
        self._close_dialogs(self._dialogs())
        questions = self.event.get("questions")
        if kind == "blocking" and not questions:
            questions = [{"text": asked, "note": "", "options": options}]
        self._close_outdated(keep_question=not questions)
        if questions:
            self._open("closing", questions)
        session["message"] = self._clean(text)
        session["offer"] = self._clean(asked) if kind not in ("blocking", "none") else ""
        session["background"] = self.event.get("background", 0)
        if "files" in self.event:
            session["edited"] = self.event["files"]
        if "timers" in self.event:
            session["timers"] = self.event["timers"]
        if "subagents" in self.event:
            running = session["subagents"] = self.event["subagents"]
            self._close(lambda r: r["kind"] in DIALOGS and r["owner"] not in running)
        self._set_turn("ended")

    def rewind(self) -> None:
        self._close(lambda request: request["kind"] == "closing")
        self.session["message"] = self.session["offer"] = ""

    def stop_asked(self) -> None:
        if self.session["turn"] == "running" and self.session["turnAt"] <= self.event.get("at", 0):
            self.session["stopAsked"] = True

    def interrupt(self) -> None:
        dialogs = self._dialogs()
        if not dialogs and self.event.get("refused"):
            # The person refused a dialog, so it was the one that a subagent had on screen.
            dialogs = [r for r in self.session["requests"] if r["kind"] in DIALOGS][:1]
        self._close_dialogs(dialogs)
        if self.owner:
            return self.subagent_end()
        self.session["subagents"] = []  # One that survives says so with its next event.
        return self._set_turn("none" if self.event.get("unstarted") else "interrupted")

    def fail(self) -> None:
        if self.owner:
            return self.subagent_end()  # Its parent is told, and goes on.
        self._close_dialogs(self._dialogs())
        self._close_outdated(keep_question=True)
        self._open("error", [{"text": self.event["text"], "note": "", "options": []}])
        self.limit()
        return self._set_turn("failed")

    def limit(self) -> None:
        for error in self.session["requests"]:
            resets_at = self.event.get("resets_at") or error.get("resetsAt")
            if error["kind"] == "error" and resets_at:
                error["resetsAt"], error["resumes"] = resets_at, self.event.get("resumes", False)

    def subagent_start(self) -> None:
        self._note_activity()

    def subagent_end(self) -> None:
        if self.owner:
            self._close(self._dialogs().__contains__)
            self.session["subagents"] = [
                id_ for id_ in self.session["subagents"] if id_ != self.owner
            ]

    def end(self) -> None:
        session = self.session
        if session["subagents"] and session["turn"] == "ended":
            self._set_turn("interrupted")  # Their work was cut off.
        self._stop_everything()
        if self.event.get("deliberate"):
            session["requests"], session["quit"] = [], True
        session["endedAt"] = session["endedAt"] or self.now
        if session["turn"] == "ended" and not session["requests"]:
            self.tasks().finish_if_stepless()

    def tasks(self) -> Tasks:
        from agent_board.hooks.recording.tasks import Tasks  # An ordinary tool call never needs it.

        return Tasks(self.session, self.now, self.home)

    def _clean(self, text: str) -> str:
        from agent_board.board.core.cleaning import clean

        return clean(text, self.home)

    def _set_turn(self, turn: Turn) -> None:
        if self.session["turn"] != turn:
            self.session["turn"], self.session["turnAt"] = turn, self.now
            if turn == "interrupted":
                self.session["interruptedAt"] = self.now
        if turn != "running":
            self.session["woken"] = False
            self.session.pop("stopAsked", None)

    def _stop_everything(self) -> None:
        self._close(lambda request: request["kind"] in DIALOGS)
        self.session["subagents"], self.session["background"] = [], 0

    def _note_activity(self) -> None:
        if not self.owner:
            self._close_outdated(keep_question=True)
            self._set_turn("running")
        elif self.owner not in self.session["subagents"] and not self.session["endedAt"]:
            self.session["subagents"].append(self.owner)

    def _close_outdated(self, *, keep_question: bool) -> None:
        """The agent has moved on, so an error is past. Background work answers no question."""
        outdated = ("error",) if keep_question and self.session["woken"] else _AFTER_TURN
        self._close(lambda request: request["kind"] in outdated)

    def _drop_answered(self) -> None:
        answered = set(map(self._clean, self.event.get("answered", ())))
        for request in self.session["requests"]:
            request["questions"] = [q for q in request["questions"] if q["text"] not in answered]
        self._close(lambda request: not request["questions"])

    def _dialogs(self, calls: list[str] | None = None) -> list[Request]:
        return [
            request
            for request in self.session["requests"]
            if request["kind"] in DIALOGS
            and request["owner"] == self.owner
            and (calls is None or request["call"] in calls)
        ]

    def _close_dialogs(self, dialogs: list[Request]) -> None:
        self._close(dialogs.__contains__)
        for request in dialogs:
            if self.event.get("refused") and request["kind"] == "permission":
                self._note_denial(request["questions"][0]["text"] or request["tool"])

    def _note_denial(self, action: str) -> None:
        self.session["denied"] = [*self.session["denied"], action][-_KEPT_DENIALS:]

    def _close(self, matches: Callable[[Request], bool]) -> None:
        self.session["requests"] = [r for r in self.session["requests"] if not matches(r)]

    def _open(self, kind: RequestKind, questions: list[Question], call: str = "") -> Request:
        from agent_board.board.core.cleaning import clean_options

        self.tasks().current()
        cleaned: list[Question] = [
            {
                "text": self._clean(question["text"]),
                "note": self._clean(question["note"]),
                "options": clean_options(question["options"], self._clean),
                "multiple": question.get("multiple", False),
            }
            for question in questions
        ]
        self.event["offered"] = {
            shown["text"]: question["options"]
            for shown, question in zip(cleaned, questions, strict=True)
            if shown["options"] != question["options"]
        }
        for shown, question in zip(cleaned, questions, strict=True):
            if any(described := question.get("descriptions", [])):
                shown["descriptions"] = list(map(self._clean, described))
                if shown["descriptions"] != described:
                    self.event.setdefault("described", {})[shown["text"]] = described
        self._close(lambda r: r["kind"] == kind == "async" and r["questions"] == cleaned)
        # A turn's ending may be read from its transcript first, and must stay the same card.
        ending = f"{self.session['promptAt']} {[question['text'] for question in cleaned]}"
        own_id = f"{kind}{digest(self.session['id'])}{digest(ending)}"
        request: Request = {
            "id": self.event.setdefault("id", own_id),
            "kind": kind,
            "owner": self.owner,
            "tool": self._clean(self.event.get("tool", "")),
            "call": call,
            "at": self.now,
            "questions": cleaned,
        }
        if self.event.get("inferred"):
            request["inferred"] = True
        self.session["requests"] = [*self.session["requests"], request][-_MAX_REQUESTS:]
        return request
