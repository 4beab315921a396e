"""What the lifecycle posts for the board, and the person's answers to it. Neither needs `bd`."""

from __future__ import annotations

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import ANSWERABLE
from agent_board.board.store import records
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.shapes import GateAnswer, Item
    from agent_board.board.system.paths import Paths


_FIELDS = {
    *("key", "id", "title", "workspace", "database", "run", "state", "steps", "note", "request"),
    *("digest", "shown", "brief", "agent", "session", "updated"),
}


def lifecycle_file(paths: Paths, folder: str, key: str) -> str:
    return f"{paths.data}/lifecycle/{folder}/{key}.json"


def run_lock(database: str, item_id: str) -> str:
    """The lock that a Callee run holds while it works on the item."""
    return f"{database}/agent-board-run-{item_id.replace('/', '-')}.lock"


def read_items(paths: Paths) -> tuple[list[Item], list[str]]:
    """Every posted item, and the names of the files that cannot be read."""
    found, unreadable = records.read_records(
        f"{paths.data}/lifecycle/items", lambda path: records.read_record("item", path)
    )
    items = []
    for name, record in found.items():
        if record.keys() >= _FIELDS:
            items.append(_with_answered(paths, record))
        else:
            unreadable.append(name)
    return items, unreadable


def post_item(paths: Paths, item: Item) -> None:
    fields = {name: value for name, value in item.items() if name in _FIELDS}
    records.write_record("item", lifecycle_file(paths, "items", item["key"]), fields)


def remove_item(paths: Paths, key: str) -> None:
    files.remove(lifecycle_file(paths, "items", key))


def answer_gate(paths: Paths, key: str, digest: str, approve: bool, reason: str) -> None:
    """Record the person's answer to what they saw; the engine's next call acts on it.

    At a gate, not approving asks for a refinement. For missing input, `reason` is the input.
    """
    item = next((each for each in read_items(paths)[0] if each["key"] == key), None)
    if not item or item["state"] not in ANSWERABLE or item["digest"] != digest:
        raise BoardError("that request has changed or is gone; nothing was sent")
    if item["state"] == "input" and (approve or not reason.strip()):
        raise BoardError(f"{item['id']} needs an answer to its question, not an approval")
    answer: GateAnswer = {"digest": digest, "approve": approve, "reason": reason.strip()}
    records.write_record("gate-answer", lifecycle_file(paths, "answers", key), answer)


def read_answer(paths: Paths, key: str) -> GateAnswer | None:
    """A damaged answer is no answer: the person is asked again."""
    try:
        record = records.read_record("gate-answer", lifecycle_file(paths, "answers", key))
    except BoardError:
        return None
    if not record or not record.get("digest"):
        return None
    return {
        "digest": record["digest"],
        "approve": record.get("approve") is True,
        "reason": str(record.get("reason", "")),
    }


def remove_answer(paths: Paths, key: str) -> None:
    files.remove(lifecycle_file(paths, "answers", key))


def _with_answered(paths: Paths, record: Any) -> Item:
    item: Item = record
    answer = read_answer(paths, item["key"]) if item["state"] in ANSWERABLE else None
    item["answered"] = bool(answer and answer["digest"] == item["digest"])
    return item
