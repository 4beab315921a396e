"""What the list holds, and which entry is selected. Only the person moves the selection."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

from agent_board.board.live.state import LiveState
from agent_board.board.views.search import matches, names_of
from agent_board.board.views.terminal.hits import as_row

if TYPE_CHECKING:
    from agent_board.board.index.view_types import Hit
    from agent_board.board.live.state import LiveCard
    from agent_board.board.view_types import Action, ListedRow


@dataclass(frozen=True)
class ListEntry:
    """A row, a card, or several cards that have the same error."""

    id: str
    section: str  # "needs", a shelf, or "found"
    listed: LiveCard | ListedRow
    cards: tuple[LiveCard, ...] = ()
    row: ListedRow | None = None
    hit: Hit | None = None  # that the row stands for
    gone: bool = False  # it left the board while selected, and holds its place until left

    @property
    def card(self) -> LiveCard | None:
        if self.row:
            return cast("LiveCard | None", self.row.get("question"))
        return self.cards[0] if len(self.cards) == 1 else None

    @property
    def title(self) -> str:
        return self.row["title"] if self.row else self.cards[0]["task"]

    @property
    def is_group(self) -> bool:
        return len(self.cards) > 1

    @property
    def actions(self) -> list[Action]:
        """A group of cards can only be dismissed, and only whole."""
        if not self.is_group:
            return self.listed["actions"]
        return ["dismiss"] if all("dismiss" in card["actions"] for card in self.cards) else []

    def opens_session(self, *, zoomed: bool) -> bool:
        """Whether Enter opens the session. On a card with options, the first Enter zooms in."""
        has_options = bool(self.cards and self.cards[0]["options"])
        return "open" in self.actions and (zoomed or not has_options)


class ListEntries:
    def __init__(self) -> None:
        self.all: list[ListEntry] = []
        self.index = 0
        self.query = ""
        self._hits: list[ListEntry] = []
        self._ungrouped: set[str] = set()
        self._state: LiveState | None = None

    @property
    def selected(self) -> ListEntry | None:
        return self.all[self.index] if self.all else None

    def update(self, state: LiveState) -> None:
        self._state = state
        was, place = self.selected, self.index
        self.all = self._listed(state, was.id if was else "", keep=True)
        if was and not self._find(was.id):
            inside = [n for n, entry in enumerate(self.all) if entry.section == was.section]
            order = ["needs", *state["shelves"], "found"]
            earlier = order[: order.index(was.section)]
            first = sum(entry.section in earlier for entry in self.all)
            self.index = max(first, min(place, first + len(inside)))
            self.all.insert(self.index, replace(was, gone=True))

    def select(self, index: int) -> None:
        if not self.all:
            return
        index = max(0, min(index, len(self.all) - 1))
        if index != self.index and self.all[self.index].gone:
            del self.all[self.index]
            if index > self.index:
                index -= 1
        self.index = index

    def select_next_card(self) -> None:
        cards = [n for n, entry in enumerate(self.all) if entry.cards and not entry.gone]
        later = [n for n in cards if n > self.index]
        if candidates := self.successors() or later or cards:
            self.select(candidates[0])

    def select_where(self, wanted: Callable[[ListEntry], bool], *, anywhere: bool = True) -> bool:
        """Whether there is such an entry. To look `anywhere`, the search may be cleared."""
        for index, entry in enumerate(self.all):
            if not entry.gone and wanted(entry):
                self.select(index)
                return True
        if not (self.query and anywhere):
            return False
        self.search("")
        return self.select_where(wanted)

    def successors(self) -> list[int]:
        """Where the selected entry has gone: the cards that its task has now."""
        was = self.selected
        if not was or not was.gone:
            return []
        task = was.listed["host"], was.listed["key"]
        return [
            index
            for index, entry in enumerate(self.all)
            if not entry.gone and any((card["host"], card["key"]) == task for card in entry.cards)
        ]

    def search(self, query: str) -> None:
        self._hits = self._hits if query == self.query else []
        self.query, was = query, self.selected
        self._start_over(was.id if was else "")

    def show_hits(self, hits: list[Hit]) -> None:
        by_id = {f"hit {_name_of(hit)}": hit for hit in hits}
        rows = ((entry_id, as_row(hit), hit) for entry_id, hit in by_id.items())
        self._hits = [ListEntry(name, "found", row, row=row, hit=hit) for name, row, hit in rows]
        if self._state:
            self.update(self._state)

    def on_board(self) -> list[str]:
        """The names of the cards and rows that are listed."""
        return _names_in(entry for entry in self.all if not (entry.gone or entry.hit))

    def ungroup(self, group: ListEntry) -> None:
        self._ungrouped.add(group.id)
        self._start_over(group.cards[0]["id"])

    def _start_over(self, wanted: str) -> None:
        self.all, self.index = self._listed(self._state, wanted) if self._state else [], 0
        self._find(wanted)

    def _find(self, entry_id: str) -> bool:
        for index, entry in enumerate(self.all):
            if entry.id == entry_id:
                self.index = index
                return True
        return False

    def _listed(self, state: LiveState, selected: str, *, keep: bool = False) -> list[ListEntry]:
        """With `keep`, the selected entry stays though the search no longer finds it."""

        def is_found(entry_id: str, listed: LiveCard | ListedRow) -> bool:
            return not self.query or (keep and entry_id == selected) or matches(self.query, listed)

        self._ungrouped &= set(map(_group_of, state["needs"]))
        groups: dict[str, list[LiveCard]] = {}
        for card in (card for card in state["needs"] if is_found(card["id"], card)):
            group = _group_of(card)
            alone = card["id"] == selected or group in self._ungrouped
            groups.setdefault(card["id"] if alone else group, []).append(card)
        entries = [
            ListEntry(group if len(cards) > 1 else cards[0]["id"], "needs", cards[0], tuple(cards))
            for group, cards in groups.items()
        ]
        entries += [
            ListEntry(entry_id, shelf, row, row=row)
            for shelf, rows in state["shelves"].items()
            for row in rows
            if is_found(entry_id := f"row {row['host']} {row['key']}", row)
        ]
        names = set(_names_in(entries) if self._hits else ()) - {""}
        # The board may have moved on since the hits were found.
        hits = (each for each in self._hits if each.hit and each.hit["key"] not in names)
        return entries + [each for each in hits if each.listed["session"] not in names]


def cards_of(state: LiveState, session: str) -> list[LiveCard]:
    """With the question that its row may have."""
    rows = (row for rows in state["shelves"].values() for row in rows if row["session"] == session)
    asked = [cast("LiveCard", row["question"]) for row in rows if row["question"]]
    return [card for card in state["needs"] if card["session"] == session] + asked


def _names_in(entries: Iterable[ListEntry]) -> list[str]:
    return names_of(each for entry in entries for each in entry.cards or [entry.listed])


def _name_of(hit: Hit) -> str:
    return hit["session"] or hit["key"] or hit["filedAs"] or f"{hit['project']}\n{hit['title']}"


def _group_of(card: LiveCard) -> str:
    return f"error {card['host']} {card['note']}" if card["source"] == "error" else card["id"]
