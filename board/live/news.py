"""What on a board is worth an alert, and how an alert words it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from agent_board.board.core.sessions import current_task, name_of
from agent_board.board.core.times import DAY, MINUTE
from agent_board.board.language import Words
from agent_board.board.listing import gist_of, listed_row

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.board.document import DocumentWriter
    from agent_board.board.model.rows import Row
    from agent_board.board.view_types import ListedCard, ListedRow

LONG_TURN = MINUTE
FRESH = 5 * MINUTE  # After this, a quiet piece of news is no longer worth an alert.
_SAME_MOMENT = 5
_LISTED = 5
_LINE_LENGTH = 200
_TASK_LENGTH = 60


class News(NamedTuple):
    id: str  # It is announced once on each channel.
    kind: str  # question, stuck, reset, finished or asked; it picks the title
    who: str  # the place and the agent
    need: str  # in none of an agent's or the person's words
    task: str
    text: str
    session: str  # its name, or ""
    card: str = ""
    at: float = 0  # It is no news before this time.
    quiet: bool = False  # Nothing waits for the person.
    reminds: bool = False
    lasting: bool = False  # Once its time has come, it stays news even if its cause goes.


class Alert(NamedTuple):
    title: str
    body: str
    plain_body: str = ""  # says what kind of need it is, in none of an agent's words
    quiet: bool = False
    session: str = ""  # with `card`, what a link should open
    card: str = ""


@cache
def alert_words(lang: str) -> Words:
    return Words(lang, "alerts")


class SessionNews:
    """What this machine's sessions add to the cards."""

    def __init__(self, writer: DocumentWriter | None = None) -> None:
        self.sessions: dict[str, Session] = {}  # by name
        self.news: list[News] = []
        self.resets: dict[str, float] = {}  # by card, when its usage limit resets
        if not writer:
            return
        for name, row in writer.board.sessions().items():
            if row.session and writer.shows(row.project):
                self.sessions[name] = row.session
                if row.task is current_task(row.session):
                    self.news += _finished(writer, row, row.session)
                    if row.cards or row.dismissed or row.resumes_at:
                        self.news += self._resets(writer, row, row.session)

    def _resets(self, writer: DocumentWriter, row: Row, session: Session) -> Iterator[News]:
        """Also of a dismissed card: until the reset there was nothing else to do with it."""
        now, words = writer.board.now, alert_words(writer.words.lang)
        for card in (*row.cards, *row.dismissed):
            if at := card.request and card.request.get("resetsAt"):
                self.resets[card.id] = at
                if now - at < DAY:
                    listed, need = listed_row(writer, row), words["alertNeed.reset"]
                    told = "reset", _who(listed), need, listed["title"], need, name_of(session)
                    yield News(f"{card.id} reset", *told, card.id, at)
        if (at := row.resumes_at) and now - at < FRESH:
            listed, need = listed_row(writer, row), words["alertNeed.resumes"]
            told = "reset", _who(listed), need, listed["title"], need, name_of(session)
            yield News(f"{row.key} resumes {at}", *told, at=at, quiet=True, lasting=True)


def _finished(writer: DocumentWriter, row: Row, session: Session) -> Iterator[News]:
    ended = session["turnAt"]
    if writer.board.now - ended > FRESH or session["turn"] != "ended" or session["subagents"]:
        return
    words = alert_words(writer.words.lang)
    # Background work that wakes the agent for a last word is part of the turn that began it.
    began = max(session["promptAt"], session.get("wokenAt", 0) if session["background"] else 0)
    is_seen = (row.review_id and not row.unread) or ("quit" in session and not session["headless"])
    has_card = any((card.at or 0) > ended - _SAME_MOMENT for card in (*row.cards, *row.dismissed))
    if is_seen or has_card or not began or ended - began <= LONG_TURN:
        return
    listed = listed_row(writer, row)
    asks = listed["offer"] or next((writer.text(card.text) for card in row.cards), "")
    kind = "asked" if asks else "finished"
    need = words.say(f"alertNeed.{kind}", time=words.duration(ended - began))
    # A transcript and a hook can differ on when it ended, so that is no part of its id.
    key = f"{name_of(session)} finished {began} {bool(session['background'])}"
    text = asks or listed["message"] or need
    yield News(key, kind, _who(listed), need, listed["title"], text, name_of(session), quiet=True)


def news_of(
    cards: Sequence[tuple[ListedCard, str]], own: SessionNews, words: Words, now: float
) -> list[News]:
    """Each card comes with the state of its reply. One whose reply was lost is news again."""
    found = []
    for card, reply in cards:
        resets_at = own.resets.get(card["id"], 0)
        is_lost = reply in ("not-delivered", "unknown")
        if reply in ("sent", "kept") or (0 < resets_at <= now and not is_lost):
            continue
        source = "undelivered" if is_lost else "limit" if resets_at else card["source"]
        need = words.get(f"alertNeed.{source}") or words[f"alertNeed.{card['kind']}"]
        key = f"{card['id']} lost" if is_lost else card["id"]
        told = card["kind"], _who(card), need, card["task"], gist_of(card), card["session"]
        found.append(News(key, *told, card["id"], reminds=not resets_at))
    answered = {card["id"] for card, reply in cards if reply}
    return found + [each for each in own.news if each.card not in answered]


def alert_for(news: list[News], words: Words, *, reminder: bool = False) -> Alert:
    """One alert for all of it. What needs the person comes first."""
    first, *others = news = sorted(news, key=lambda each: each.quiet)
    if not others:
        title = words.say(f"alert.{'reminder' if reminder else first.kind}", who=first.who)
        body = "\n".join(dict.fromkeys(filter(None, _parts(first))))
        return Alert(title, body, first.need, first.quiet, first.session, first.card)

    def listed(lines: list[str]) -> str:
        more = [words.say("more", n=len(news) - _LISTED)] if news[_LISTED:] else []
        return "\n".join(lines[:_LISTED] + more)

    needs = sum(not each.quiet for each in news)
    if needs == 1:
        title = words.say(f"alert.{first.kind}", who=first.who)
    else:
        key = "updates" if first.quiet else "reminders" if reminder else "many"
        title = words.say(f"alert.{key}", n=needs or len(news))
    whole, plain = [], []
    for each in news:
        task, text = _parts(each)
        # Beside a request, an agent's last words would read as another one.
        text = each.need if each.quiet else text
        whole.append(f"{' · '.join(filter(None, (each.who, task)))}: {text}")
        plain.append(f"{each.who}: {each.need}")
    opens = first if needs == 1 else first._replace(session="", card="")
    return Alert(title, listed(whole), listed(plain), first.quiet, opens.session, opens.card)


def _who(listed: ListedCard | ListedRow) -> str:
    return " · ".join(filter(None, (listed["place"] or listed["project"], listed["agent"])))


def _parts(news: News) -> tuple[str, str]:
    return _clipped(news.task, _TASK_LENGTH), _clipped(news.text, _LINE_LENGTH)


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
