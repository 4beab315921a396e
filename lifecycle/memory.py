"""What the engine must remember outside Beads, where a model with `bd` could write it."""

from pydantic import BaseModel, ValidationError

from agent_board.board.core.errors import BoardError
from agent_board.board.store import records
from agent_board.board.store.items import lifecycle_file
from agent_board.board.system.paths import Paths
from agent_board.lifecycle.rules.approval import fingerprint
from agent_board.lifecycle.rules.changes import Change
from agent_board.lifecycle.rules.holding import Holder
from agent_board.lifecycle.rules.ledger import Ledger
from agent_board.lifecycle.rules.request import Plan


class Memory(BaseModel):
    """One for each Beads database. Read and save it only under that database's lock."""

    approvals: dict[str, str] = {}  # item: the digest that the person approved
    pending: dict[str, Change] = {}  # item: a transition that may be half written
    requests: dict[str, str] = {}  # item: the words that it was resumed with, while being planned
    answered: dict[str, Plan] = {}  # item: its plan when the person last answered at its gate
    holders: dict[str, Holder] = {}  # Task: who it was handed to
    batches: dict[str, Ledger] = {}


def load_memory(paths: Paths, database: str) -> Memory:
    path = _path(paths, database)
    try:
        return Memory.model_validate(records.read_record("workspace", path) or {})
    except records.NewerRecordError:
        raise
    except (BoardError, ValidationError):
        raise BoardError(f"{path} is damaged; delete it, and approve open items again") from None


def save_memory(paths: Paths, database: str, memory: Memory) -> None:
    records.write_record("workspace", _path(paths, database), memory.model_dump(mode="json"))


def _path(paths: Paths, database: str) -> str:
    return lifecycle_file(paths, "workspaces", fingerprint(database)[:24])
