"""Rows and cards for what the progress file alone knows: hand-kept tasks and others' blocks."""

from __future__ import annotations

from agent_board.board.core.times import parse_time, start_of_day
from agent_board.board.markdown.steps import is_complete
from agent_board.board.model.rows import Row, step_cards
from agent_board.board.model.session_rows import CARD_AFTERLIFE, FRESH, SILENT
from agent_board.board.snapshot import block_folder, marker_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from agent_board.board.language import Words
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.snapshot import Group

_CONTEXT_LABELS = ("context", "background", "背景")
_HANDOFF_LABELS = ("handoff", "交接")


def entry_keys(entries: list[Entry]) -> list[str]:
    """A key for each, which edits elsewhere in the file do not change."""
    keys = []
    seen: dict[str, int] = {}
    for entry in entries:
        name = f"{entry.marker['session'] if entry.marker else ''}/{entry.project}/{entry.title}"
        seen[name] = seen.get(name, 0) + 1
        keys.append(f"{name}/{seen[name]}")
    return keys


def entry_rows(
    entries: list[Entry],
    group: Group,
    words: Words,
    now: float,
    ticked_on: Mapping[Entry, str] | None = None,
) -> list[Row]:
    rows = []
    for key, entry in zip(entry_keys(entries), entries, strict=True):
        marker = entry.marker
        if marker and marker.get("origin") == "run":
            continue
        agent = marker.get("agent", "claude").lower() if marker else ""
        row = Row(key, agent, entry.project, entry.title or words["unnamed"], entry.steps)
        row.entry = entry
        if entry.notes:
            row.context = _context(entry)
        if marker:
            _place_block(row, marker, group, now)
        else:
            _place_hand_kept(row, (ticked_on and ticked_on.get(entry)) or "")
        rows.append(row)
    _stop_superseded(rows)
    return rows


def _place_hand_kept(row: Row, ticked_on: str) -> None:
    if not is_complete(row.steps):
        row.cards = step_cards(row)
        return
    row.shelf, row.day_only = "done", True
    if ticked_on:
        row.at = row.finished_at = start_of_day(ticked_on)
    # Until its last step is stamped, older stamps do not say when the task was finished.
    elif "date" in row.steps[-1]:
        days = (start_of_day(step["date"]) for step in row.steps if "date" in step)
        row.at = row.finished_at = max(filter(None, days), default=None)


def _place_block(row: Row, marker: dict[str, str], group: Group, now: float) -> None:
    state = marker.get("state", "").lower()
    row.at = parse_time(marker.get("updated", ""))
    if "dir" in marker:
        row.project, row.branch = group.repositories.get(block_folder(marker), (row.project, ""))
    row.branch = marker_text(marker, "branch") or row.branch
    quiet = None if row.at is None else now - row.at
    over = state == "ended" or (quiet is not None and quiet > SILENT)
    ended_well = over and not row.steps and state not in ("working", "ended")
    if state == "done" or is_complete(row.steps) or ended_well:
        row.shelf, row.finished_at = "done", row.at
    elif over:
        row.shelf = "stopped"
    over_for = (quiet or 0) - (0 if state == "ended" else SILENT)
    if row.shelf != "done" and over_for <= CARD_AFTERLIFE:
        row.cards = step_cards(row)
    if "replied" in marker and (parse_time(marker["replied"]) or -1) >= (row.at or 0):
        row.cards = [card for card in row.cards if card.kind == "stuck"]
    if state == "working" and quiet is not None and quiet <= FRESH:
        row.shelf = "working"


def _stop_superseded(rows: list[Row]) -> None:
    """Of several blocks that resume one session, only the newest is live."""
    newest: set[tuple[str, str]] = set()
    resumed = [
        (row, row.entry.marker["resume"])
        for row in rows
        if row.entry and row.entry.marker and "resume" in row.entry.marker
    ]
    for row, session_id in sorted(resumed, key=lambda pair: -(pair[0].at or 0)):
        if (row.agent, session_id) in newest and row.shelf != "done":
            row.shelf, row.cards = "stopped", []
        newest.add((row.agent, session_id))


def notes_of(row: Row) -> list[str]:
    """Its context and the person's notes. A due date has a place of its own."""
    entry = row.entry
    if row.session or not entry:
        return list(filter(None, (row.context, *(entry.remarks if entry else ()))))
    if not entry.notes:
        return []
    from agent_board.board.markdown.due import is_only_due

    notes = (_labelled(note) for note in entry.notes if note and not is_only_due(note))
    return [text for label, text in notes if text and not (entry.marker and label == "handoff")]


def _labelled(note: str) -> tuple[str, str]:
    """Its kind, if it begins with a known label, and its text."""
    label, colon, _ = note.replace("：", ":").partition(":")
    name = label.strip().lower() if colon else ""
    if name in _CONTEXT_LABELS:
        return "context", note[len(label) + 1 :].strip()
    return "handoff" if name in _HANDOFF_LABELS else "", note


def _context(entry: Entry) -> str:
    plain = []
    for label, text in map(_labelled, entry.notes):
        if label == "context":
            return text
        if not label:
            plain.append(text)
    if entry.marker:
        return ""
    if any(step["status"] == "waiting" for step in entry.steps):
        from agent_board.board.markdown.due import without_due  # Slow, so only for a card.

        plain = list(map(without_due, plain))
    return " · ".join(filter(None, plain))
