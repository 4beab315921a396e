"""What the lifecycle posts for the board, and the person's answers to it. Neither needs `bd`."""

from __future__ import annotations

import time

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import ANSWERABLE, is_sent_back
from agent_board.board.core.times import LAST_TIME
from agent_board.board.markdown.steps import MARKS
from agent_board.board.store import records
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.shapes import GateAnswer, Item, Return
    from agent_board.board.system.paths import Paths


_TEXTS = (
    *("key", "id", "title", "workspace", "database", "run", "state", "note", "request"),
    *("digest", "brief", "agent", "session"),
)
_FIELDS = {*_TEXTS, "steps", "shown", "updated"}
_OPTIONAL = {"approved": False, "takesGuidance": False, "unfinished": False}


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
        if _is_whole(record):
            items.append(_with_answers(paths, _OPTIONAL | _implied(record) | record))
        else:
            unreadable.append(name)
    return items, unreadable


def _is_whole(record: dict[str, Any]) -> bool:
    """By hand, since hooks and `--json` read these and cannot pay for pydantic."""
    try:
        texts = [record[name] for name in _TEXTS]
        texts += [text for step in record["steps"] for text in (step["text"], step.get("note", ""))]
        return (
            record.keys() >= _FIELDS
            and all(isinstance(text, str) for text in texts)
            and isinstance(record["steps"], list)
            and all(step["status"] in MARKS for step in record["steps"])
            and 0 <= record["updated"] < LAST_TIME
        )
    except (LookupError, TypeError):
        return False


def find_item(paths: Paths, key: str) -> Item | None:
    return next((each for each in read_items(paths)[0] if each["key"] == key), None)


def post_item(paths: Paths, item: Item) -> None:
    fields = {name: value for name, value in item.items() if name in _FIELDS or name in _OPTIONAL}
    records.write_record("item", lifecycle_file(paths, "items", item["key"]), fields)


def remove_item(paths: Paths, key: str) -> None:
    files.remove(lifecycle_file(paths, "items", key))
    remove_answer(paths, key)


def forget_returns(paths: Paths, key: str) -> None:
    remove_returns(paths, [each["name"] for each in read_returns(paths, key)])


def answer_gate(paths: Paths, key: str, digest: str, approve: bool, reason: str) -> None:
    """Record the person's answer to what they saw; the engine's next call acts on it.

    At a gate, not approving asks for a refinement. For missing input, `reason` is the input,
    and after a failure it is guidance.
    """
    item = find_item(paths, key)
    if not item or not _takes_answer(item) or item["digest"] != digest or is_sent_back(item):
        raise BoardError("that request has changed or is gone; nothing was sent")
    if item["state"] != "gate" and (approve or not reason.strip()):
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


def send_back(paths: Paths, key: str, reason: str) -> None:
    """Record a refinement or, without a reason, the withdrawal of an approval.

    Unlike an answer, it is bound to no digest: it must hold whatever the item has done since.
    """
    record = {"reason": reason.strip().encode(errors="replace").decode()}
    records.write_record(
        "return", lifecycle_file(paths, "returns", f"{key}-{time.time_ns()}"), record
    )
    forget_approval(paths, key)


def forget_approval(paths: Paths, key: str) -> None:
    """Remove an approval that the engine has not yet taken up. Any other answer stays."""
    if (answer := read_answer(paths, key)) and answer["approve"]:
        remove_answer(paths, key)


def read_returns(paths: Paths, key: str) -> list[Return]:
    """Oldest first. A damaged one still takes the approval away."""
    returns: list[Return] = []
    for file in sorted(files.list_folder(f"{paths.data}/lifecycle/returns", ".json")):
        if (name := file.removesuffix(".json")).startswith(f"{key}-"):
            try:
                record = records.read_record("return", lifecycle_file(paths, "returns", name))
            except BoardError:
                record = {}
            if record is not None:
                returns.append({"name": name, "reason": str(record.get("reason", ""))})
    return returns


def remove_returns(paths: Paths, names: list[str]) -> None:
    for name in names:
        files.remove(lifecycle_file(paths, "returns", name))


def _implied(record: dict[str, Any]) -> dict[str, bool]:
    """Release 0.1.0 wrote no `approved`, so it is read from the steps."""
    is_past_gate = {"status": "done", "text": "Approval"} in record["steps"]
    return {"approved": is_past_gate and record["state"] != "closed"}


def _takes_answer(item: Item) -> bool:
    return item["state"] in ANSWERABLE or item["takesGuidance"]


def _with_answers(paths: Paths, record: Any) -> Item:
    item: Item = record
    answer = read_answer(paths, item["key"]) if _takes_answer(item) else None
    item["answered"] = bool(answer and answer["digest"] == item["digest"])
    item["returns"] = [] if item["state"] == "closed" else read_returns(paths, item["key"])
    # The person has approved as soon as they answer, and no longer once they take that back.
    is_approving = bool(item["answered"] and answer and answer["approve"])
    item["approved"] = is_approving or (item["approved"] and not item["returns"])
    return item
