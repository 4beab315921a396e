"""What a search in either live view finds."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from agent_board.board.core.spelling import search_words, searchable

_SEARCHED = (
    *("project", "agent", "host", "branch", "title", "task"),
    *("text", "note", "prompt", "message", "offer", "folder"),
)
_words_in = lru_cache(4)(search_words)  # One query is put to every row.


def matches(query: str, listed: Mapping[str, Any]) -> bool:
    """Whether a card, a row or a finished task holds each word of the query, in any case."""
    words = _words_in(query)
    text = searchable("\n".join(_texts(listed))) if words else ""
    return all(word in text for word in words)


def names_of(listed: Iterable[Mapping[str, Any]]) -> list[str]:
    """The keys and sessions of cards and rows, so that no hit repeats one of them."""
    return [each[field] for each in listed if not each["host"] for field in ("key", "session")]


def _texts(listed: Mapping[str, Any]) -> list[str]:
    return [
        *filter(None, map(listed.get, _SEARCHED)),
        *listed.get("notes", ()),
        *listed.get("stepNotes", ()),
        *[step["text"] if isinstance(step, dict) else step[1] for step in listed.get("steps", ())],
    ]
