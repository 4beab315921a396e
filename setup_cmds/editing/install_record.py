"""What setup has installed, and what it needs to give the person's files back."""

from pydantic import BaseModel, ValidationError

from agent_board.board.core.errors import BoardError
from agent_board.board.store.records import VERSIONS, parse_record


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


class InstallRecord(BaseModel):
    version: int = VERSIONS["installs"]
    installs: list[Install] = []
    files: dict[str, FileNote] = {}
    created_folders: list[str] = []

    def dump(self) -> bytes | None:
        return f"{self.model_dump_json(indent=2)}\n".encode() if self.installs else None


def read_install_record(data: bytes | None, path: str) -> InstallRecord:
    try:
        return InstallRecord.model_validate(parse_record("installs", data, path) if data else {})
    except (BoardError, ValidationError):
        raise BoardError(
            f"{path} is damaged, or from a newer agent-board; delete it and run setup again"
        ) from None
