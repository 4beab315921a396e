"""The board: every task on one shelf, or behind its cards. Pure."""

from __future__ import annotations

from agent_board.board.core.sessions import name_of
from agent_board.board.core.times import DAY, date_before, local_date
from agent_board.board.model.entry_rows import entry_rows
from agent_board.board.model.rows import Card, Row
from agent_board.board.model.session_rows import SILENT, session_rows
from agent_board.board.snapshot import block_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import InboxQuestion
    from agent_board.board.language import Words
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.snapshot import Group, Snapshot

SHELVES = ("working", "waiting", "stopped", "done")
DONE_SHELF = 7 * DAY
_REPEATED_BY_CLOSING_WORDS = ("async", "step")


class Board:
    def __init__(
        self, snapshot: Snapshot, inbox: list[InboxQuestion], group: Group, words: Words, now: float
    ) -> None:
        self.now = now
        self.projects = snapshot.progress.projects()
        self.rows = self._all_rows(snapshot, group, words)  # with those too old to be listed
        self.cards: list[Card] = []
        self.dismissed: list[Card] = []
        self.shelves: dict[str, list[Row]] = {name: [] for name in SHELVES}
        self.rows.sort(key=_newest_first)
        stand_ins = [inbox_row(question, words) for question in inbox]
        if snapshot.replies:
            from agent_board.board.model.lost_replies import report_lost_replies

            stand_ins += report_lost_replies(self.rows, snapshot, group, words, now)
        folders = {row.session["cwd"] for row in self.rows if row.session}
        self._ignored = set(filter(snapshot.is_ignored, folders))
        for row in self.rows:
            if not (row.session and row.session["cwd"] in self._ignored):
                self._list(row, snapshot.marked, words)
            else:
                row.question = None
        self.shelves["waiting"].sort(key=lambda row: not row.question)
        self.questions = [row.question for row in self.rows if row.question]
        for row in stand_ins:
            self._list_cards(row, snapshot.marked)
        self.cards.sort(key=lambda card: (_newest_first(card), card.kind))
        self.notices = self._notices(snapshot, words)
        self._is_ignored = snapshot.is_ignored
        self._sessions: dict[str, Row] | None = None

    def sessions(self) -> dict[str, Row]:
        """By name, newest first, the row that speaks for each session: that of its last task."""
        if self._sessions is None:
            self._sessions = self._last_rows()
        return self._sessions

    def _last_rows(self) -> dict[str, Row]:
        found: dict[str, Row] = {}
        for row in self.rows:
            if row.session and row.session["cwd"] not in self._ignored:
                name = name_of(row.session)
                if name not in found or [row.task] == row.session["tasks"][-1:]:
                    found[name] = row
        return found

    def is_ignored(self, row: Row) -> bool:
        """Whether it is the task of a session in an ignored folder. It may be an archived one."""
        marker = row.entry.marker if row.entry and not row.session else None
        folder = row.session["cwd"] if row.session else block_folder(marker)
        return bool(folder) and self._is_ignored(folder)

    def _all_rows(self, snapshot: Snapshot, group: Group, words: Words) -> list[Row]:
        rows: list[Row] = []
        for session in snapshot.sessions:
            rows += session_rows(session, group.evidence.get(name_of(session), {}), words, self.now)
        by_key = {row.key: row for row in rows}
        entries = []
        for entry in snapshot.entries:
            if row := by_key.get(entry.key):
                row.entry = entry  # The sidecar wins over our lines in its block.
                if not entry.intact:
                    _show_persons_words(row, entry)
            else:
                entries.append(entry)
        if snapshot.items:
            from agent_board.board.model.item_rows import with_items

            rows = with_items(rows, snapshot.items, group, words, self.now)
        return rows + entry_rows(entries, group, words, self.now, snapshot.ticked_on)

    def _list(self, row: Row, marked: set[str], words: Words) -> None:
        row.project = row.project or words["uncategorized"]
        row.unread = bool(row.review_id) and row.review_id not in marked
        if row.cards:
            self._list_cards(row, marked)
        if row.cards:
            row.question = None
        elif row.unconfirmed and row.quiet > SILENT:
            # The person has dismissed a dialog that nothing confirms, so nobody believes in it.
            row.shelf, row.dismissed = "stopped", ()
        if not row.cards and (row.shelf != "done" or self._is_recent(row)):
            self.shelves[row.shelf].append(row)

    def _is_recent(self, row: Row) -> bool:
        """On the days that `--days 7` covers."""
        if row.at is None or (age := self.now - row.at) < DONE_SHELF - 2 * DAY:
            return True
        is_near = age < DONE_SHELF + DAY and local_date(row.at) >= first_recent_day(self.now)
        return is_near or _is_just_restored(row, self.now)

    def _list_cards(self, row: Row, marked: set[str]) -> None:
        cards = [card for card in row.cards if card.id not in marked]
        row.dismissed = [card for card in cards if card.dismissal in marked]
        cards = [card for card in cards if card.dismissal not in marked]
        if any(card.source in _REPEATED_BY_CLOSING_WORDS and _is_this_turn(card) for card in cards):
            cards = [card for card in cards if card.source != "closing"]
        row.cards = cards
        self.cards += cards
        self.dismissed += row.dismissed

    def _notices(self, snapshot: Snapshot, words: Words) -> list[str]:
        progress = snapshot.progress
        notices = [words.say("hooksFailing", reason=snapshot.hook_failure)] * bool(
            snapshot.hook_failure
        )
        notices += [
            words.say("unreadableFile", name=_without_id(name)) for name in snapshot.unreadable
        ]
        notices += [words.say("conflictCopy", name=name) for name in snapshot.conflict_copies]
        notices += [words.say("cutMarker", line=line) for line in progress.cut_markers]
        if progress.hidden_from is not None:
            notices.append(words.say("neverClosed", line=progress.hidden_from + 1))
        return notices


def _show_persons_words(row: Row, block: Entry) -> None:
    if block.retitled and block.title:
        row.title = block.title
    for card in row.cards:
        card.note = " · ".join(filter(None, (card.note, *block.remarks)))
        if card.kind == "stuck":
            card.text = row.title


def first_recent_day(now: float) -> str:
    return date_before(now, DONE_SHELF // DAY - 1)


def is_old(row: Row, now: float) -> bool:
    is_past = row.at is not None and now - row.at > DONE_SHELF + DAY * row.day_only
    return is_past and not _is_just_restored(row, now)


def _is_just_restored(row: Row, now: float) -> bool:
    return bool(row.entry and row.entry.restored and row.entry.restored >= first_recent_day(now))


def _newest_first(listed: Row | Card) -> float:
    return float("inf") if listed.at is None else -listed.at


def _is_this_turn(card: Card) -> bool:
    return bool(card.row.session and (card.at or 0) >= card.row.session["promptAt"])


def _without_id(file_name: str) -> str:
    """A sidecar is named after its session, whose id stays out of the document."""
    agent, _, rest = file_name.removesuffix(".json").partition(".")
    return f"{agent}.*{rest[-4:]}.json" if len(rest) > 4 else file_name


def inbox_row(question: InboxQuestion, words: Words) -> Row:
    row = Row(
        question["id"], question["agent"], question["project"] or words["uncategorized"], "", []
    )
    card = Card(row, "inbox", repr(question), question["text"], question["at"])
    card.note, card.options = question["note"], question["options"]
    row.cards = [card]
    return row
