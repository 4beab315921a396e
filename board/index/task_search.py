"""Finding words in the board's own files: its tasks, those that left it, and the journal."""

from __future__ import annotations

from agent_board.board.core.cleaning import redact
from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import current_task, name_of
from agent_board.board.core.times import start_of_day
from agent_board.board.history import journal_keys
from agent_board.board.index.matching import Match
from agent_board.board.markdown.journal_lines import task_key
from agent_board.board.markdown.syntax import unescape
from agent_board.board.model.entry_rows import entry_rows, notes_of
from agent_board.board.snapshot import Group, block_folder
from agent_board.board.store.journal import month_files, read_journal
from agent_board.board.store.settings import read_settings
from agent_board.board.system.files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from agent_board.board.document import DocumentWriter
    from agent_board.board.index.matching import Query
    from agent_board.board.model.rows import Row
    from agent_board.board.store.archive import Month
    from agent_board.board.system.paths import Paths

    Texts = list[tuple[str, str]]  # each with what it is


class TaskSearch:
    def __init__(self, paths: Paths, writer: DocumentWriter, query: Query) -> None:
        self._paths, self._writer, self._query = paths, writer, query
        self._named: set[str] = set()  # the journal's names for the tasks that are accounted for
        self.notices: list[str] = []

    def matches(self) -> list[Match]:
        board = self._writer.board
        loose = [card.row for card in board.cards if card.source == "inbox"]
        found = list(self._among([*board.rows, *loose], "board"))
        logged = self._in_months("journal", self._journal)
        # A line does not say which folder it is from, and its task may no longer hold the words.
        is_each_needed = bool(logged and read_settings(self._paths.settings).get("ignore"))
        for kind in ("archive", "removed"):
            found += self._in_months(kind, self._filed, is_each_needed)
        for match in logged:
            if (name := task_key(match.project, match.title)) not in self._named:
                self._named.add(name)
                found.append(match)
        return found

    def _in_months(
        self, kind: str, search: Callable[[str], Iterable[Match]], is_each_needed: bool = False
    ) -> list[Match]:
        """Newest first. Most months lack one of the words, and need no parsing."""
        found, query = list[Match](), self._query
        for path in reversed(month_files(self._paths, kind)):
            try:
                if is_each_needed or query.held_by(unescape(read_text(path))) == query.all:
                    found += search(path)
            except (BoardError, OSError) as error:
                self.notices.append(self._writer.words.reason(error))
        return found

    def _filed(self, path: str) -> Iterator[Match]:
        from agent_board.board.store.archive import Month

        month, writer = Month(path), self._writer
        rows = entry_rows(month.archive.every_entry, Group(), writer.words, writer.board.now)
        for row in rows:
            row.at = row.at or (month.filed_on.get(row.entry) if row.entry else None)
        return self._among(rows, month.kind, month)

    def _journal(self, path: str) -> Iterator[Match]:
        tasks: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for date, project, title, step in read_journal(path, ""):
            tasks.setdefault((project, title), []).append((date, step))
        for (project, title), steps in tasks.items():
            match = Match("journal", project, title, None)
            if self._holds(match, [("step", step) for _, step in steps]):
                match.at = start_of_day(max(date for date, _ in steps))
                match.steps = [("done", step) for _, step in steps if step]
                yield match

    def _among(
        self, rows: Iterable[Row], source: str, month: Month | None = None
    ) -> Iterator[Match]:
        for row in rows:
            if self._writer.board.is_ignored(row):
                self._named.update(journal_keys(row))
                continue
            match = Match(source, row.project, row.title, row.at)
            match.agent, match.branch = row.agent, row.branch
            marker = (not row.session and row.entry and row.entry.marker) or {}
            if session := row.session:
                match.session, match.own_id = name_of(session), session["id"]
                match.folder = session["cwd"]
            elif marker.get("session", "").startswith(f"{row.agent}."):
                match.session, match.folder = marker["session"], block_folder(marker)
                match.own_id = match.session.partition(".")[2]
            if self._holds(match, _texts(row)):
                self._named.update(journal_keys(row))
                match.key = row.key if source == "board" else ""
                match.steps = [(step["status"], step["text"]) for step in row.steps]
                match.notes = notes_of(row)
                if month and row.entry:
                    match.filed_as = month.key_for(month.fingerprint_of(row.entry))
                yield match

    def _holds(self, match: Match, texts: Texts) -> bool:
        """Whether the texts have every word, outside secrets. If so, sets the match's best text."""
        query, labels = self._query, f"{match.project}\n{match.branch}\n{match.agent}"
        texts = [("title", match.title), *texts]
        whole = "\n".join((labels, *(text for _, text in texts)))
        if query.held_by(whole) != query.all or query.held_by(redact(whole)) != query.all:
            return False
        match.found, match.text = max(texts, key=lambda each: query.held_by(each[1]).bit_count())
        return True


def _texts(row: Row) -> Texts:
    texts = [("note", row.context)]
    if row.entry:
        texts += [("note", note) for note in (*row.entry.notes, *row.entry.remarks)]
    for step in row.steps:
        texts += [("step", step["text"]), ("note", step.get("note", ""))]
    texts += [("note", text) for card in row.cards for text in (card.text, card.note)]
    if row.session and row.task is current_task(row.session):
        texts += [("prompt", row.session["prompt"]), ("message", row.session["message"])]
    return texts
