"""What the board asks of the agents' transcripts."""

from typing import Protocol

from agent_board.board.core.shapes import Edit, EditedFiles, PastTurn, Session


class Transcripts(Protocol):
    """Their text is raw. A session without a transcript has none of these."""

    def turns_of(self, session: Session, count: int) -> list[PastTurn]: ...

    def edits_of(self, session: Session) -> list[Edit]: ...

    def edited_files(self, session: Session, known: EditedFiles | None = None) -> EditedFiles:
        """Quick, since it goes on from `known`, or from what hooks have noted."""

    def began_at(self, session: Session) -> float | None: ...
