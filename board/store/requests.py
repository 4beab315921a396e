"""The whole text of each open request: unclipped and unmasked, so it is kept only while open."""

from __future__ import annotations

from agent_board.board.store import records
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from agent_board.board.system.paths import Paths

    ByQuestion = dict[str, list[str]]
    Pick = tuple[tuple[int, ...], str]  # the chosen options' indexes, and the person's own words


def request_file(paths: Paths, request_id: str, part: str = "request") -> str:
    """Every file about one request starts with its id, and goes when the request does."""
    return f"{paths.requests}/{request_id}.{part}.json"


def store_request(paths: Paths, request_id: str, cwd: str, detail: dict[str, Any]) -> None:
    records.write_record("request", request_file(paths, request_id), {"cwd": cwd, "detail": detail})


def read_request(paths: Paths, request_id: str) -> dict[str, Any] | None:
    """Its `cwd` and `detail`; None once it has closed."""
    return records.read_intact("request", request_file(paths, request_id))


def store_options(
    paths: Paths, request_id: str, offered: ByQuestion, described: ByQuestion | None = None
) -> None:
    """The options, and their descriptions, that cards do not show as they were written."""
    if offered or described:
        record = {"offered": offered, "described": described or {}}
        records.write_record("options", request_file(paths, request_id, "options"), record)


def offered_options(paths: Paths, request_id: str, question: str) -> list[str] | None:
    stored = records.read_intact("options", request_file(paths, request_id, "options"))
    return stored["offered"].get(question) if stored else None


def descriptions(paths: Paths, request_id: str, question: str) -> list[str] | None:
    """Those of a question's options, if its card does not show them as they were written."""
    stored = records.read_intact("options", request_file(paths, request_id, "options"))
    return stored.get("described", {}).get(question) if stored else None


def kept_answers(paths: Paths, request_id: str) -> dict[str, Pick]:
    """The answers so far to the questions of a dialog, by card id."""
    stored = records.read_intact("dialog-answers", request_file(paths, request_id, "answers"))
    answers = stored["answers"] if stored else {}
    return {card_id: (tuple(choices), text) for card_id, (choices, text) in answers.items()}


def keep_answer(paths: Paths, request_id: str, card_id: str, pick: Pick) -> dict[str, Pick]:
    kept, path = kept_answers(paths, request_id), request_file(paths, request_id, "answers")
    kept[card_id] = pick
    records.write_record("dialog-answers", path, {"answers": kept})
    return kept


def id_of(file_name: str) -> str:
    return file_name.partition(".")[0]


def forget_requests(paths: Paths, request_ids: Collection[str]) -> None:
    for name in files.list_folder(paths.requests, ""):
        if id_of(name) in request_ids:
            files.remove(f"{paths.requests}/{name}")
