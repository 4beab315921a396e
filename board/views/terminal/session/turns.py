"""Which turn of a session is shown. A turn that has ended is replaced only by the person."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agent_board.board.replies.directing import Controls
    from agent_board.board.view_types import Changes, SessionDetail, ShownTurn


class OpenSession:
    def __init__(self, name: str) -> None:
        self.name = name
        self.detail: SessionDetail | None = None
        self.controls: Controls | None = None
        self.error = ""  # why `detail` is missing or old
        self.turn: ShownTurn | None = None
        self.back = 0  # how many turns came after it, when the person went to it
        self.has_earlier = False
        self.awaits_turn = False  # the person has asked for the next one
        self.changes: Changes | None = None  # as shown
        self.newest_changes: Changes | None = None
        self.changes_error = ""
        self._was_running = False

    @property
    def is_running(self) -> bool:
        return bool(self.detail and self.detail["state"] in ("working", "needs"))

    @property
    def is_latest(self) -> bool:
        turns = self.detail["turns"] if self.detail else []
        return not turns or (not self.back and self.shows(turns[0]))

    def update(self, detail: SessionDetail, *, is_scrolled: bool) -> None:
        self.detail, self.error = detail, ""
        if not detail["turns"] or self.back:
            return
        shown, latest = self.turn, detail["turns"][0]
        goes_on = shown and self._was_running and shown["prompt"] == latest["prompt"]
        is_free = not (shown and shown["message"]) or self.awaits_turn
        if self.is_latest or is_free or (goes_on and not is_scrolled):
            self.go_to(detail, 0)

    def shows(self, turn: ShownTurn | None) -> bool:
        return _said(turn) == _said(self.turn)

    def await_turn(self) -> None:
        """The person has asked for the next turn, so it may take this one's place."""
        self.awaits_turn, self.back = True, 0

    def step(self, detail: SessionDetail, by: int) -> bool:
        """To an earlier turn, or by -1 to a later one. Whether there was one."""
        turns = detail["turns"]
        at = next((n for n in range(self.back, len(turns)) if self.shows(turns[n])), None)
        if at is None:  # The shown turn has grown since, so the next step is to its end.
            prompt = self.turn["prompt"] if self.turn else ""
            same = (n for n in range(self.back, len(turns)) if turns[n]["prompt"] == prompt)
            at = next(same, 0) + (by < 0)
        self.detail, self.awaits_turn = detail, False
        if not 0 <= at + by < len(turns):
            return False
        self.go_to(detail, at + by)
        return True

    def go_to(self, detail: SessionDetail, back: int) -> None:
        turn = detail["turns"][back]
        if not self.shows(turn):
            self.awaits_turn = False
        self.turn, self.back = turn, back
        self.has_earlier = detail["earlier"] or back + 1 < len(detail["turns"])
        self._was_running = not back and self.is_running


def _said(turn: ShownTurn | None) -> tuple[str, ...]:
    return (turn["prompt"], turn["message"], turn["note"]) if turn else ()
