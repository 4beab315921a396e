"""What the board's screen and a session's have in common."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable

from textual.app import SuspendNotSupported
from textual.screen import Screen

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.system.programs import run_in_terminal
from agent_board.board.views.terminal.dialogs import Confirm, Reader
from agent_board.board.views.terminal.drawing.lines import Line, wrapped
from agent_board.board.views.terminal.keys import key_list
from agent_board.board.views.terminal.summary import STATE_STYLES

TAKEN = ("kept", "sent", "delivered")
_SIDE_BY_SIDE_FROM = 120
_REACTION_SECONDS = 0.7


class ActingScreen(Screen[None]):
    """Its keys are bound with priority, so each has acted before the next one is routed."""

    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "stacked"), (_SIDE_BY_SIDE_FROM, "side-by-side")]  # noqa: RUF012

    def __init__(self, board: LiveBoard, drafts: dict[str, str]) -> None:
        super().__init__()
        self.board = board
        self.words = board.words
        self.drafts = drafts  # by card or session; printed at the exit if never sent
        self.message = ("", "")
        self._arrived_at = float("-inf")

    def redraw(self) -> None:
        raise NotImplementedError

    def say(self, text: str, style: str = "") -> None:
        self.message = text, style
        self.redraw()

    def message_lines(self, width: int) -> list[Line]:
        return wrapped(*self.message, width) if self.message[0] else []

    def note_arrival(self) -> None:
        """The selection changed by itself, so the next key may have been meant for the old one."""
        self._arrived_at = time.monotonic()

    @property
    def is_steady(self) -> bool:
        """False while a key may have been meant for what was there before."""
        return time.monotonic() - self._arrived_at >= _REACTION_SECONDS

    def attempt(self, action: Callable[[], Awaitable[None]], done: str = "") -> None:
        async def run() -> None:
            try:
                await action()
            except BoardError as error:
                self.say(str(error), "red")
            else:
                if done:
                    self.say(done, "green")

        self.run_worker(run())

    def action_help(self) -> None:
        lines = key_list(self.words)

        def draw(width: int) -> list[Line]:
            return [
                part
                for line in lines
                for part in (wrapped(*line[-1], width, line[:-1]) if line else [line])
            ]

        self.app.push_screen(Reader(self.words, draw))

    def action_theme(self) -> None:
        self.app.theme = "board-light" if self.app.current_theme.dark else "board-dark"

    def copy_resume(self, key: str) -> None:
        async def copy() -> None:
            self._copy(await self.board.resume_command(key))

        self.attempt(copy)

    def jump(self, key: str) -> None:
        self.attempt(lambda: self.board.jump(key), self.words["jumped"])

    def resume(self, name: str) -> None:
        async def resume() -> None:
            resumed = await self.board.resume(name)
            if not resumed["command"]:
                return self.say(resumed["message"], "green")
            self.board.alerts.hand_over()
            try:
                with self.app.suspend():
                    status = run_in_terminal(resumed["command"])
            except SuspendNotSupported:
                return self._copy(resumed["command"])
            if status:  # What it printed is behind the board now.
                failed = self.words.say("resumeFailed", n=status, command=resumed["command"])
                self.say(failed, "red")
            return None

        self.attempt(resume)

    def say_yes(self, card_id: str) -> None:
        async def say_yes() -> None:
            outcome = await self.board.say_yes(card_id, via="terminal")
            self.say(outcome.message, STATE_STYLES[outcome.state])

        if self.is_steady:
            self.attempt(say_yes)
        else:
            self.say(self.words["justArrived"], "yellow")

    async def ask_to_stop(self, name: str, title: str, place: str) -> None:
        """Only the turn that ran when the person was asked is stopped."""
        try:
            control = (await self.board.controls(name))["stop"]
        except BoardError as error:
            return self.say(str(error), "red")

        async def stop() -> None:
            outcome = await self.board.stop(name, control["turn"])
            self.say(outcome.message, STATE_STYLES[outcome.state])

        def answered(yes: bool | None) -> None:
            if yes:
                self.attempt(stop)

        if not control["can"]:
            return self.say(control["hint"], "yellow")
        asking = Confirm(self.words, "stopThis", [title, place, control["hint"]], "hint.stop")
        return await self.app.push_screen(asking, answered)

    def _copy(self, command: str) -> None:
        self.app.copy_to_clipboard(command)
        # Some terminals ignore the request to copy, so the command is shown too.
        self.say(self.words.say("copied", command="".join(filter(str.isprintable, command))))
