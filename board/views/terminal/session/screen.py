"""A session's screen: what it shows, and how it stays current. `actions` adds the keys."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.views.by_session import current_of
from agent_board.board.views.terminal import details
from agent_board.board.views.terminal.acting import ActingScreen
from agent_board.board.views.terminal.drawing.lines import (
    MUTED,
    Line,
    fit,
    key_cap,
    key_line,
    one_line_of,
    shortened,
    wrapped,
)
from agent_board.board.views.terminal.drawing.prose_lines import prose_lines
from agent_board.board.views.terminal.drawing.typesetting import Typesetter
from agent_board.board.views.terminal.entries import cards_of
from agent_board.board.views.terminal.keys import BY_ACTION
from agent_board.board.views.terminal.session import parts
from agent_board.board.views.terminal.session.turns import OpenSession
from agent_board.board.views.terminal.summary import notice_lines
from agent_board.board.views.terminal.widgets import Composer, Lines

if TYPE_CHECKING:
    from agent_board.board.live.state import LiveCard

_POLL_SECONDS = 2
_LISTED_FILES = 50


class SessionView(ActingScreen):
    def __init__(self, board: LiveBoard, drafts: dict[str, str]) -> None:
        super().__init__(board, drafts)
        self.session = OpenSession("")
        self.in_diff = False
        self.is_typing = False
        self.is_attended = False  # a key was pressed since the shown message came
        self.marked = ""  # the result that this screen has marked, or must leave unread
        self.chosen_mode = ""
        self.fetching = asyncio.Lock()
        self._wanted = asyncio.Event()
        self._diffed: object = None
        self._card_ids: list[str] = []
        self.message_end = 0  # in lines; the whole of a long prompt comes after it

        self.reading = Lines(self._draw_reading, "reading")
        self.diff = Lines(self._draw_diff, "diff")
        self.composer = Composer(placeholder=self.words["example.instruction"])
        self._tabs = Lines(self._draw_tabs, "tabs")
        self._prose, self._prompt, self._patches = (Typesetter(self, self.redraw) for _ in range(3))

    def compose(self) -> ComposeResult:
        yield from (Lines(self._draw_header, "header"), self._tabs)
        yield Horizontal(self.reading, self.diff, Lines(self._draw_side, "side"), id="panes")
        yield from (Lines(self._draw_now, "now"), Lines(self._draw_status, "status"))
        yield from (self.composer, Lines(self._draw_hints, "footer"))

    def on_mount(self) -> None:
        for pane in (self.reading, self.diff):
            self.watch(pane, "scroll_y", self._scrolled, init=False)
        self.run_worker(self._keep_current())

    def on_screen_resume(self) -> None:
        self.outdate()

    def on_resize(self) -> None:
        self.call_after_refresh(self._scrolled)

    @property
    def pane(self) -> Lines:
        return self.diff if self.in_diff else self.reading

    @property
    def cards(self) -> list[LiveCard]:
        return cards_of(self.board.state, self.session.name)

    @property
    def modes(self) -> list[str]:
        controls = self.session.controls
        return [each["id"] for each in controls["send"]["modes"]] if controls else []

    @property
    def mode(self) -> str:
        return self.chosen_mode if self.chosen_mode in self.modes else "".join(self.modes[:1])

    def open(self, name: str) -> None:
        self.session, self.message, self._diffed = OpenSession(name), ("", ""), None
        self.in_diff, self.is_attended, self.marked, self.chosen_mode = False, True, "", ""
        self._card_ids = [card["id"] for card in self.cards]
        self.composer.text = self.drafts.get(name, "")
        self.composer.move_cursor(self.composer.document.end)
        for pane in (self.reading, self.diff):
            pane.scroll_home(animate=False, immediate=True)
        self.outdate()

    def outdate(self) -> None:
        """Have the session read again."""
        self._wanted.set()
        self.redraw()

    def redraw(self) -> None:
        if (card_ids := [card["id"] for card in self.cards]) != self._card_ids:
            self._card_ids = card_ids
            self.note_arrival()
        self.set_class(self.in_diff, "in-diff")
        self.set_class(self.is_typing, "typing")
        for pane in self.query(Lines):
            pane.redraw()
        self.call_after_refresh(self.mark_if_read)

    def mark_if_read(self) -> None:
        """Marks the result read once its end is on screen, and the person is there to see it."""
        session, detail = self.session, self.session.detail
        seen = self.reading.scroll_offset.y + self.reading.size.height
        is_shown = self.is_active and not self.in_diff and self._prose.is_done and session.is_latest
        if not (detail and detail["unread"] and is_shown and self.is_attended):
            return
        if 0 < self.message_end <= seen and detail["reviewId"] != self.marked:
            self.marked = detail["reviewId"]
            self.app.run_worker(self._mark_read(self.marked))

    def load_changes(self) -> None:
        self.run_worker(self._load_changes(self.session), group="changes", exclusive=True)

    async def _mark_read(self, review_id: str) -> None:
        try:
            await self.board.mark_read(review_id)
        except BoardError as error:
            self.say(str(error), "red")

    def _scrolled(self) -> None:
        self._tabs.redraw()
        self.call_after_refresh(self.mark_if_read)

    async def _keep_current(self) -> None:
        while True:
            try:
                await asyncio.wait_for(self._wanted.wait(), _POLL_SECONDS)
            except TimeoutError:
                pass
            self._wanted.clear()
            if self in self.app.screen_stack:
                async with self.fetching:
                    await self._load(self.session)

    async def _load(self, session: OpenSession) -> None:
        try:
            detail = await self.board.session(session.name)
            shown, had = session.turn, session.detail
            session.update(detail, is_scrolled=self.reading.scroll_offset.y > 0)
            if had and session is self.session and not session.shows(shown):
                self.is_attended = False
                self.reading.scroll_home(animate=False, immediate=True)
            self.redraw()
            session.controls = await self.board.controls(session.name)
        except BoardError as error:
            session.error = str(error)
        else:
            # Reading the changes runs git, so it follows only the start and the end of work.
            moment = session.name, detail["state"], detail["reviewId"]
            if session is self.session and moment != self._diffed:
                self._diffed = moment
                self.load_changes()
        self.redraw()

    async def _load_changes(self, session: OpenSession) -> None:
        try:
            session.newest_changes, session.changes_error = await self.board.diff(session.name), ""
        except BoardError as error:
            session.changes_error = str(error)
        if not (self.in_diff and session.changes):
            session.changes = session.newest_changes
        self.redraw()

    def _draw_header(self, width: int) -> list[Line]:
        state, detail = self.board.state, self.session.detail
        others = sum(card["session"] != self.session.name for card in state["needs"])
        return parts.header(detail, others, self.words, width) if detail else []

    def _draw_tabs(self, width: int) -> list[Line]:
        session, pane, top = self.session, self.pane, self.pane.scroll_offset.y
        if self.in_diff:
            above = (line for line in pane.lines[top::-1] if line[:1] == [parts.FILE_MARK])
            name = shortened(next(above, [("", "")] * 2)[1][0], width // 3)
        else:
            back = self.words.say("turnsBack", n=session.back) if session.back else ""
            name = " · ".join(filter(None, (back, session.turn["time"] if session.turn else "")))
        where = [(f"  {name}", "yellow" if session.back and not self.in_diff else MUTED)]
        if (below := len(pane.lines) - top - pane.size.height) > 0:
            where.append((f"  ↓ {self.words.say('moreLines', n=below)}", "blue"))
        words = self.words
        return [parts.tabs(session, in_diff=self.in_diff, where=where, words=words, width=width)]

    def _draw_reading(self, width: int) -> list[Line]:
        session, turn, most = self.session, self.session.turn, parts.PROMPT_LINES
        prompt, message = (turn["prompt"], turn["message"]) if turn else ("", "")
        self.message_end = 0
        if not session.detail:
            return []

        def asked(width: int) -> Iterator[Line]:
            return parts.prompt_lines(prompt, width)

        start = list(parts.prompt_lines(prompt[: width * (most + 1)], width))
        is_long = len(start) > most
        lines = [[], *start[:most]] if prompt else []
        if is_long:
            lines.append([(f"  {self.words['promptBelow']}", f"italic {MUTED}")])
        lines += [
            [],
            *self._prose.lines(message, len(message), width, lambda w: prose_lines(message, w)),
        ]
        if not message:
            may_come = session.is_running and not session.back and not (turn and turn["note"])
            lines += wrapped(self.words["noMessageYet" if may_come else "noMessage"], MUTED, width)
        if turn and turn["note"]:
            lines += [[], *wrapped(turn["note"], "bold yellow", width)]
        self.message_end = len(lines)
        if is_long and self._prose.is_done:
            lines += [[], details.heading(self.words["wholePrompt"])]
            lines += self._prompt.lines(prompt, len(prompt), width, asked)
        return lines

    def _draw_diff(self, width: int) -> list[Line]:
        changes = self.session.changes
        if not changes:
            if self.session.changes_error:
                return []
            return [[], [(self.words["readingChanges"], MUTED)]]
        return self._patches.lines(
            changes,
            parts.size_of(changes),
            width,
            lambda width: parts.change_lines(changes, self.words, width),
        )

    def _draw_side(self, width: int) -> list[Line]:
        detail, changes, words = self.session.detail, self.session.newest_changes, self.words
        lines: list[Line] = []
        if listed := current_of(self.board.state, self.session.name):
            lines += details.step_lines(listed, words, width)
        if changes and changes["files"]:
            lines += [[], details.heading(words["tab.changes"])]
            lines += parts.file_list(
                {**changes, "files": changes["files"][:_LISTED_FILES]}, words, width
            )
            if len(changes["files"]) > _LISTED_FILES:
                lines.append([("…", MUTED)])
        if detail and (folder := detail["folder"]):
            lines += [[], details.heading(words["itsFolder"]), *wrapped(folder, "", width)]
        return lines

    def _draw_now(self, width: int) -> list[Line]:
        session, detail, words = self.session, self.session.detail, self.words
        lines = notice_lines(self.board.state, width)[:2]
        for error in filter(None, (session.error, session.changes_error if self.in_diff else "")):
            lines += wrapped(error, "red", width)
        if self.in_diff and session.changes != session.newest_changes:
            lines += wrapped(words["newerChanges"], "bold green", width)
        elif not (self.in_diff or session.is_latest or session.back):
            lines += wrapped(words["newerTurn"], "bold green", width)
        lines += parts.card_lines(self.cards, words, width)
        if detail:
            if detail["activity"]:
                lines.append(fit([("● ", "cyan"), (detail["activity"], "cyan")], width))
            warnings = [cell for cell in detail["remarks"] if cell[1] in ("red", "yellow")]
            lines += [fit([cell], width) for cell in warnings if cell[0] != words["asks"]]
        if session.controls:
            lines += parts.outbox_lines(session.controls, width)
        if not self.is_typing and (draft := self.drafts.get(session.name, "").strip()):
            lead = (f"✎ {words['draft']}  ", "green")
            lines.append(fit([lead, (one_line_of(draft[:width]), MUTED)], width))
        return lines

    def _draw_status(self, width: int) -> list[Line]:
        lines = self.message_lines(width)
        if self.is_typing:
            lines += parts.writing_lines(self.session.controls, self.mode, self.words, width)
        return lines

    def _draw_hints(self, width: int) -> list[Line]:
        session, words, controls = self.session, self.words, self.session.controls
        back = key_cap("Esc", words["hint.back"])
        if self.is_typing:
            caps = [
                key_cap("Enter", words["hint.open.send"]),
                key_cap("Ctrl+J", words["hint.newLine"]),
            ]
            if controls and len(controls["send"]["modes"]) > 1:
                caps.append(key_cap("Tab", words["hint.mode"]))
            return [key_line(caps, back, width)]
        actions = session.detail["actions"] if session.detail else []
        applies = {
            "take_back": controls and any(each["canTakeBack"] for each in controls["outbox"]),
            "instruct": "send" in actions,
            "stop": "stop" in actions,
            "resume": "resume" in actions,
            "diff.back" if self.in_diff else "diff": True,
            "earlier.file" if self.in_diff else "earlier": self.in_diff
            or session.has_earlier
            or session.back,
            "next_unread": True,
            "read_on": True,
            "jump": "jump" in actions,
        }
        caps = [
            key_cap(
                "[ ]" if name.startswith("earlier") else BY_ACTION[name.partition(".")[0]].cap,
                words[f"hint.{name}"],
            )
            for name, wanted in applies.items()
            if wanted
        ]
        return [key_line(caps, [*back, ("  ", ""), *key_cap("?", words["hint.help"])], width)]
