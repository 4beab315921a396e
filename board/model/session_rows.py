"""Rows and cards for a session, from its sidecar and the evidence about it. Pure."""

from __future__ import annotations

from agent_board.board.core.sessions import DIALOGS, current_task, name_of, project_of
from agent_board.board.core.times import DAY, HOUR, MINUTE, clock_time
from agent_board.board.markdown.syntax import block_key
from agent_board.board.model.rows import Card, Row, is_dialog, mark_id, step_cards, stuck_card

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Evidence, Request, Session
    from agent_board.board.language import Words

FRESH = 30 * MINUTE
SILENT = 12 * HOUR
CARD_AFTERLIFE = 3 * DAY
_LATE = 5 * MINUTE  # for an agent that said it would go on by itself
_HOOK_LAG = 2  # A dialog's hook has this long to report it, before the status alone is believed.


class SessionStatus:
    """How a session stands now. Time alone ends no dialog, and no turn whose process lives."""

    def __init__(self, session: Session, evidence: Evidence, now: float) -> None:
        self.session = session = evidence.get("session", session)
        alive, self.at = evidence.get("alive"), session["updated"]
        self.quiet = now - max(self.at, evidence.get("activeAt", 0))
        self.requests: list[Request] = []
        blocked = False
        for request in session["requests"]:
            if "inferred" not in request or now - request["at"] > _HOOK_LAG:
                self.requests.append(request)
                blocked |= request["kind"] in DIALOGS
        self.over_at = session["endedAt"] or (self.at if alive is False else None)
        if not (self.over_at or alive or blocked) and self.quiet > SILENT:
            self.over_at = now - self.quiet + SILENT
        self.unconfirmed = not (self.over_at or alive) and self.quiet > FRESH
        self.guessed = evidence.get("guessed", False)
        self.doubt = evidence.get("doubt")
        self.expired = bool(self.over_at and now - self.over_at > CARD_AFTERLIFE)
        if self.over_at and self.requests:
            self.requests = [r for r in self.requests if not (self.expired or r["kind"] in DIALOGS)]
        self.active = session["turn"] == "running" or bool(session["subagents"])
        self.working = self.active and not (self.over_at or blocked or self.unconfirmed)


def session_rows(session: Session, evidence: Evidence, words: Words, now: float) -> list[Row]:
    status = SessionStatus(session, evidence, now)
    session, name, rows = status.session, name_of(session), []
    for task in session["tasks"]:
        project, title = project_of(session, task), task["title"] or words["unnamed"]
        row = Row(block_key(name, task["number"]), session["agent"], project, title, task["steps"])
        row.session, row.task = session, task
        row.context, row.branch = task["context"], session["branch"]
        row.shelf, row.at, row.finished_at = "done", task["finishedAt"], task["finishedAt"]
        rows.append(row)
    if current_task(session):
        rows[-1].evidence = evidence
        _place_current(rows[-1], status, words, now)
    return rows


def _place_current(row: Row, status: SessionStatus, words: Words, now: float) -> None:
    session, task = status.session, status.session["tasks"][-1]
    row.at, row.quiet, row.is_open = status.at, status.quiet, not status.over_at
    rested = session["turn"] == "ended" and not status.active
    if not row.steps and not task["reportedDone"]:
        unanswered = any(request["kind"] not in DIALOGS for request in session["requests"])
        ended_well = rested and status.over_at and not unanswered
        row.finished_at = (row.finished_at or row.at) if ended_well else None
    # Finished steps say nothing about a later request whose turn was cut off.
    followed_up = task["followedUp"] and not rested
    if status.working:
        row.shelf = "working"
    elif not row.finished_at or followed_up:
        row.shelf = "stopped" if status.over_at else "waiting"
    # Someone who quit the session has seen its last message.
    if rested and not session["background"] and "quit" not in session:
        row.review_id = mark_id(row.key, f"read {session['turnAt']}")
    # A step's question goes as a closing question does.
    row.cards = [] if row.finished_at or status.expired or "quit" in session else step_cards(row)
    for request in status.requests:
        if request.get("resumes") and not status.over_at and now < request["resetsAt"] + _LATE:
            row.resumes_at = request["resetsAt"]
        else:
            row.cards += _request_cards(row, request, words, now)
    if row.cards or status.unconfirmed:
        _note_doubts(row, status, words)
    if rested and session["offer"] and not status.over_at:
        row.question = Card(row, "offer", f"offer {session['promptAt']}", session["offer"], row.at)


def _note_doubts(row: Row, status: SessionStatus, words: Words) -> None:
    has_dialog = any(map(is_dialog, row.cards))
    is_guess = status.guessed and has_dialog
    row.unconfirmed = is_guess or (status.unconfirmed and (status.active or has_dialog))
    for card in filter(is_dialog, row.cards if row.unconfirmed else ()):
        card.note = f"{words['guessedNote' if is_guess else 'unconfirmedNote']} {card.note}".strip()
    if doubt := _doubt_about_question(status):
        for card in (each for each in row.cards if each.source == "closing"):
            card.note = f"{words[doubt]} {card.note}".strip()


def _doubt_about_question(status: SessionStatus) -> str:
    """The key of the words for why a closing question may no longer stand; "" if it does."""
    session = status.session
    if not status.over_at:
        return "rewoundNote" if status.doubt == "rewind" else ""
    # Only a hook in the session's own process can tell an exit from a lost terminal.
    is_unseen = "adopted" in session or "server" in session
    return "closedNote" if is_unseen and not session["headless"] else ""


def _request_cards(row: Row, request: Request, words: Words, now: float) -> list[Card]:
    cards, kind = [], request["kind"]
    asked = [question["text"] for question in request["questions"]]
    for index, question in enumerate(request["questions"]):
        text, identity = question["text"], f"{request['id']} {question['text']}"
        if text in asked[:index]:
            identity += f" {index}"
        if kind == "error":
            reason = f"{_reset_time(request, words, now)} {text or words['apiError']}".strip()
            card = stuck_card(row, kind, identity, reason, request["at"])
        else:
            card = Card(row, kind, identity, text or words["dialog"], request["at"])
            card.note = question["note"] or row.context
            card.options, card.multiple = question["options"], question.get("multiple", False)
            card.descriptions = question.get("descriptions", [])[: len(card.options)]
        if kind == "permission":
            card.text = words.say("permission", tool=request["tool"], subject=text)
            card.options = [words["allow"], words["deny"]]
        elif kind == "plan":
            card.text, card.options = words["plan"], [words["approve"], words["sendBack"]]
        elif kind == "question" and len(asked) > 1:
            # Its answers go out together, so it is dismissed as a whole too.
            card.part = index + 1, len(asked)
            card.dismissal = mark_id(row.key, f"dismissed {request['id']}")
        card.request = request
        cards.append(card)
    return cards


def _reset_time(request: Request, words: Words, now: float) -> str:
    if not (at := request.get("resetsAt")):
        return ""
    return words.say("resetsAt" if now < at else "hasReset", time=clock_time(at, now))
