"""Rows and cards for a session, from its sidecar and the evidence about it. Pure."""

from __future__ import annotations

from agent_board.board.core.sessions import DIALOGS, current_task, name_of, project_of
from agent_board.board.core.times import DAY, HOUR, MINUTE
from agent_board.board.markdown.syntax import block_key
from agent_board.board.model.rows import Card, Row, mark_id, step_cards, stuck_card

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Evidence, Request, RequestKind, Session, Turn
    from agent_board.board.language import Words

FRESH = 30 * MINUTE
SILENT = 12 * HOUR
_CARD_AFTERLIFE = 3 * DAY
_HOOK_LAG = 2  # A dialog's hook has this long to report it, before the status alone is believed.


class SessionStatus:
    """How a session stands now, which is its sidecar corrected by newer evidence."""

    def __init__(self, session: Session, evidence: Evidence, now: float) -> None:
        self.turn: Turn = session["turn"]
        self.requests = session["requests"]
        self.at = session["updated"]
        alive = evidence.get("alive")
        self.over_at = session["endedAt"] or (self.at if alive is False else None)
        if evidence:
            self._correct(session, evidence, now)
        sign_of_life = max(self.at, evidence.get("activeAt", 0))
        if not self.over_at and not alive and now - sign_of_life > SILENT:
            self.over_at = sign_of_life + SILENT
        if self.over_at:
            expired = now - self.over_at > _CARD_AFTERLIFE
            self.requests = [r for r in self.requests if not (expired or r["kind"] in DIALOGS)]
        self.active = self.turn == "running" or bool(session["subagents"])
        self.working = (
            self.active
            and not self.over_at
            and (evidence.get("status") == "busy" or now - sign_of_life <= FRESH)
            and not _has_dialog(self.requests)
        )

    def _correct(self, session: Session, evidence: Evidence, now: float) -> None:
        status, at = evidence.get("status"), evidence.get("at", 0)
        gone = evidence.get("settled", [])
        self.requests = [
            request
            for request in self.requests
            if request["id"] not in gone and not _is_overtaken(request, status, at)
        ]
        if not status or at < session["turnAt"]:
            return
        if status == "failed" and self.turn == "running":
            self.turn, self.at = "failed", max(at, self.at)
            self._infer("error", evidence.get("reason", ""), at)
        elif self.over_at:
            return
        elif status in ("idle", "interrupted") and self.turn == "running":
            self.turn = "interrupted"
        elif status == "busy":
            self.turn, self.at = "running", max(at, self.at)
        elif (
            status == "waiting"
            and self.at < at < now - _HOOK_LAG
            and not _has_dialog(self.requests)
        ):
            self._infer("dialog", "", at)

    def _infer(self, kind: RequestKind, text: str, at: float) -> None:
        request: Request = {
            "id": f"inferred-{at}",
            "kind": kind,
            "owner": "",
            "tool": "",
            "call": "",
            "at": at,
            "questions": [{"text": text, "note": "", "options": []}],
        }
        self.requests = [*self.requests, request]


def _has_dialog(requests: list[Request]) -> bool:
    return any(request["kind"] in DIALOGS for request in requests)


def _is_overtaken(request: Request, status: str | None, at: float) -> bool:
    if request["kind"] not in DIALOGS or status in (None, "waiting") or at <= request["at"]:
        return False
    # The end of the main agent's turn says nothing about a subagent's dialog.
    return not request["owner"] or status in ("busy", "idle")


def session_rows(session: Session, evidence: Evidence, words: Words, now: float) -> list[Row]:
    name, rows = name_of(session), []
    for task in session["tasks"]:
        project, title = project_of(session, task), task["title"] or words["unnamed"]
        row = Row(block_key(name, task["number"]), session["agent"], project, title, task["steps"])
        row.session, row.task = session, task
        row.context, row.branch = task["context"], session["branch"]
        row.shelf, row.at, row.finished_at = "done", task["finishedAt"], task["finishedAt"]
        rows.append(row)
    if current_task(session):
        _place_current(rows[-1], session, SessionStatus(session, evidence, now), words)
    return rows


def _place_current(row: Row, session: Session, current: SessionStatus, words: Words) -> None:
    row.at = current.at
    reported_done = session["tasks"][-1]["reportedDone"]
    rested = current.turn == "ended" and not current.active
    if not row.steps and not reported_done:
        unanswered = any(request["kind"] not in DIALOGS for request in session["requests"])
        ended_well = rested and current.over_at and not unanswered
        row.finished_at = (row.finished_at or row.at) if ended_well else None
    # Finished steps say nothing about a later request whose turn was cut off.
    followed_up = session["tasks"][-1]["followedUp"] and not rested
    if current.working:
        row.shelf = "working"
    elif not row.finished_at or followed_up:
        row.shelf = "stopped" if current.over_at else "waiting"
    if rested and not session["background"]:
        row.review_id = mark_id(row.key, f"read {session['turnAt']}")
    row.cards = [] if row.finished_at else step_cards(row)
    for request in current.requests:
        row.cards += _request_cards(row, request, words)


def _request_cards(row: Row, request: Request, words: Words) -> list[Card]:
    cards, kind = [], request["kind"]
    asked = [question["text"] for question in request["questions"]]
    for index, question in enumerate(request["questions"]):
        text, identity = question["text"], f"{request['id']} {question['text']}"
        if text in asked[:index]:
            identity += f" {index}"
        if kind == "error":
            card = stuck_card(row, kind, identity, text or words["apiError"], request["at"])
        else:
            card = Card(row, kind, identity, text or words["dialog"], request["at"])
            card.note = question["note"] or row.context
            card.options, card.multiple = question["options"], question.get("multiple", False)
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
