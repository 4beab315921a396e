"""A task as a progress file or an archive holds it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Sequence

    from agent_board.board.core.shapes import Step
    from agent_board.board.markdown.own_lines import OwnLines


class Entry:
    """Hand-kept, or an agent's block when it has a `marker`.

    It occupies `lines[start:end]`, less those `skipped`. A title or project of "" means none.
    """

    marker: dict[str, str] | None = None
    is_hand_kept = True  # it has no marker
    names_folder = False  # its marker has a `dir`
    key = ""  # the `block_key` of a block that we wrote
    closed = False  # the block has its end marker
    intact = False  # a block of ours that is just as we wrote it
    own: OwnLines | None = None  # our lines, in one that is not
    retitled = False  # a block of ours whose title the person has changed
    remarks: Sequence[str] = ()  # the person's notes in a block of ours
    guests: Sequence[Entry] = ()  # the person's tasks in a block, and loose steps just after it
    headless = False  # it has no heading; inside a block it goes by the block's title
    pinned = False  # taking it out would change what the lines around it mean
    restored = ""  # the day on which it came back from the archive, if it was old by then
    copies: Sequence[Entry] = ()  # the same, pasted again
    skipped: Container[int] = ()

    def __init__(self, project: str, title: str, start: int) -> None:
        self.project = project
        self.title = title
        self.start = start
        self.end = start + 1
        self.notes: list[str] = []
        self.steps: list[Step] = []

    def indexes(self) -> list[int]:
        return [index for index in range(self.start, self.end) if index not in self.skipped]
