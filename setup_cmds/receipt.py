"""What setup has installed, and what it needs to give the person's files back."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from agent_board.board.errors import BoardError


class FileNote(BaseModel):
    created: bool = False
    # Only for a file that we own whole: the contents, as hashes, that are ours to replace.
    digests: list[str] = []
    memo: dict[str, str] = {}


class Install(BaseModel):
    """One agent, in one of its config folders."""

    agent: str
    folder: str
    env: dict[str, str]
    uses_launcher: bool
    version: str | None = None
    files: list[str] = []
    # How many hooks each file has, under the name that the agent opens: a link can be replaced.
    hooks: dict[str, int] = {}


class Receipt(BaseModel):
    version: Literal[1] = 1
    installs: list[Install] = []
    files: dict[str, FileNote] = {}
    created_folders: list[str] = []

    def dump(self) -> bytes | None:
        return f"{self.model_dump_json(indent=2)}\n".encode() if self.installs else None


def parse_receipt(data: bytes | None, path: str) -> Receipt:
    try:
        return Receipt.model_validate_json(data) if data else Receipt()
    except ValidationError:
        raise BoardError(
            f"{path} is damaged, or from a newer agent-board; delete it and run setup again"
        ) from None
