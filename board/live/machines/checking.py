"""What another machine sends, made as safe as what this one reads.

It is checked against the types that views are given. Then every string becomes one masked line,
unless its field has a rule of its own.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, get_args

from pydantic import NonNegativeInt, TypeAdapter

from agent_board.board.core.cleaning import clean, redact, without_hidden
from agent_board.board.core.invisible import visible, visible_line
from agent_board.board.core.redaction import hide_secrets
from agent_board.board.core.shapes import Source, TaskFields
from agent_board.board.live.state import LiveCard, LiveState
from agent_board.board.markdown.steps import MARKS
from agent_board.board.model.board import SHELVES
from agent_board.board.replies.deliveries import MAX_TEXT, Outcome
from agent_board.board.replies.directing import Controls, SentInstruction
from agent_board.board.replies.resuming import Resumed
from agent_board.board.replies.whole_request import part, plain
from agent_board.board.view_types import (
    Cell,
    Changed,
    Changes,
    ListedCard,
    ListedRow,
    SessionDetail,
    WholeRequest,
)

Rules = Mapping[str, Callable[[Any], Any]]

_LONGEST_ID = 200
_MOST_ENTRIES = 20_000
_MOST_ACCOUNTS = 20
_COLOURS = ("", "dim", "red", "green", "yellow", "cyan")
_SOURCES = [source for group in get_args(Source) for source in get_args(group)]
_PLAIN_RESULTS: dict[str, Any] = {
    **dict.fromkeys(("answered_by", "undo", "refine", "withdraw"), str),
    **dict.fromkeys(("tick", "untick", "edit", "remove", "archive"), Changed),
    "controls": Controls,
    "diff": Changes,
    "dismissed": list[ListedCard],
    "outbox": list[SentInstruction],
}
_line = lru_cache(maxsize=20_000)(clean)  # A frame repeats nearly all of the one before.


class _Row(ListedRow):
    question: LiveCard | None  # type: ignore[misc]


class _Frame(LiveState):
    shelves: dict[str, list[NonNegativeInt | _Row]]  # type: ignore[misc]


class Checker:
    """Raises ValueError. Each id gets `prefix`, since two machines may use the same one."""

    def __init__(self, host: str, prefix: str) -> None:
        self._host, self._prefix = host, prefix
        self._shelves: dict[str, list[ListedRow]] = {name: [] for name in SHELVES}
        self._rules: Rules = {
            **dict.fromkeys(("id", "session", "reviewId", "group"), self._id),
            "key": lambda key: key and prefix + key,  # It may hold a raw title, and is never shown.
            "dismissed": lambda ids: list(map(self._id, ids)),
            "host": lambda _: host,
            "place": lambda place: f"{host}:{_line(place)}",
            "remarks": lambda cells: _cells(cells, _COLOURS),
            "lines": lambda cells: _cells(cells, ("step", "prompt", "said", "note")),
            "steps": lambda steps: [(_among(mark, MARKS), _line(text)) for mark, text in steps],
            "source": lambda source: _among(source, _SOURCES),
            "reply": lambda status: _cleaned(status, {"text": _own_words}),
            "turns": lambda turns: _cleaned(turns, {"prompt": _prose, "message": _prose}),
            "modes": lambda modes: _cleaned(modes, {}),
            "turn": _name,
            "patch": lambda patch: visible(hide_secrets(patch, "")),
        }

    def frame(self, sent: object) -> LiveState:
        state = _valid(_Frame, sent)
        listed = [row for shelf in state["shelves"].values() for row in shelf]
        rows = [row for row in listed if not isinstance(row, int)]
        cards = [*state["needs"], *(row["question"] for row in rows if row["question"])]
        _require(
            len(listed) + len(cards) <= _MOST_ENTRIES and set(state["shelves"]) == set(SHELVES)
        )
        _require(all(row["done"] <= row["total"] for row in rows))
        _require(all(len(each["stepNotes"]) == len(each["steps"]) for each in (*rows, *cards)))
        _require(all(map(_holds_together, cards)))
        self._shelves = {name: self._shelf(name, state["shelves"][name]) for name in SHELVES}
        said = [*state["notices"][:20], *filter(None, [state["error"]])]
        return {
            "needs": _cleaned(state["needs"], self._rules),
            "shelves": self._shelves,
            "notices": [f"{self._host}: {_line(notice)}" for notice in said],
            "accounts": [
                _cleaned(account, {"name": self._rules["place"]})
                for account in state["accounts"][:_MOST_ACCOUNTS]
            ],
            "error": "",
        }

    def result(self, action: str, sent: object) -> object:
        """Of an action that returns nothing, whatever was sent is dropped."""
        match action:
            case "reply" | "say_yes" | "send" | "stop" | "outcome" | "instruction_outcome":
                return _outcome(_valid(dict[str, object], sent))
            case "whole_request":
                return _whole(_valid(WholeRequest, sent))
            case "session":
                return _cleaned(_valid(SessionDetail, sent), {**self._rules, "id": _line})
            case "task_fields":
                own: dict[str, Callable[[Any], Any]] = {"notes": _own_lines, "steps": _own_lines}
                own |= dict.fromkeys(("title", "project"), _own_words)
                return _cleaned(_valid(TaskFields, sent), own)
            case "find":
                return self._id(_valid(str, sent))
            case "edited":
                return clean(_valid(str, sent), limit=15_000)
            case "take_back":
                return _own_words(_valid(str, sent))
            case "resume":
                return _cleaned(_valid(Resumed, sent), {"command": _command})
            case "resume_command":
                return _command(_valid(str, sent))
        kind = _PLAIN_RESULTS.get(action)
        return kind and _cleaned(_valid(kind, sent), self._rules)

    def _shelf(self, name: str, rows: list[Any]) -> list[ListedRow]:
        before = self._shelves[name]
        _require(all(row < len(before) for row in rows if isinstance(row, int)))
        return [before[row] if isinstance(row, int) else _cleaned(row, self._rules) for row in rows]

    def _id(self, name: str) -> str:
        return name and self._prefix + _name(name)


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _valid(kind: Any, sent: object) -> Any:
    """A later release may add fields."""
    return _adapter(kind).validate_python(sent, extra="ignore")


def _cleaned(value: Any, rules: Rules) -> Any:
    if isinstance(value, str):
        return _line(value) if len(value) < 1000 else clean(value)
    if isinstance(value, dict):
        return {
            key: rules[key](item) if key in rules else _cleaned(item, rules)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_cleaned(item, rules) for item in value]
    return value


def _holds_together(card: LiveCard) -> bool:
    count, reply = len(card["options"]), card["reply"]
    return (
        bool(card["id"])
        and len(card["descriptions"]) == count
        and all(0 <= index < count for index in reply["choices"])
        and not (reply["mustRead"] and count < 2)
    )


def _outcome(sent: dict[str, object]) -> Outcome:
    known = {name: sent[name] for name in Outcome._fields if name in sent}
    return Outcome(*_cleaned(_valid(Outcome, known), {}))


def _whole(whole: WholeRequest) -> WholeRequest:
    """Nothing is masked or clipped, and the plain form is made here from the parts."""
    parts = [part(each["kind"], each["label"], each["text"]) for each in whole["parts"]]
    scopes = _cleaned(whole["scopes"], {"id": _name, "label": visible_line, "detail": visible})
    text = "\n".join(map(plain, parts))
    folder, token = visible_line(whole["folder"]), _name(whole["token"])
    return {"folder": folder, "text": text, "token": token, "parts": parts, "scopes": scopes}


def _cells(cells: list[Cell], styles: tuple[str, ...]) -> list[Cell]:
    return [(_line(text), _among(style, styles)) for text, style in cells]


def _prose(text: str) -> str:
    return "\n".join(redact(text).splitlines())


def _own_words(text: str) -> str:
    """The person's, which come back to be sent again, and so are not masked."""
    _require(len(text) <= 10 * MAX_TEXT)
    return without_hidden(text).replace("\r", "")


def _own_lines(lines: list[str]) -> list[str]:
    return list(map(_own_words, lines))


def _command(line: str) -> str:
    """It is quoted for the person's shell, and in fish a backslash would end the quotes."""
    _require(line.isprintable() and "\\" not in line and len(line) < 10_000)
    return line


def _name(name: str) -> str:
    """It goes back as it came, so it cannot be cleaned."""
    _require(name.isprintable() and len(name) <= _LONGEST_ID)
    return name


def _among(word: str, known: Any) -> str:
    _require(word in known)
    return word


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError
