"""The one table of keys: the terminal board binds it, and `--keys` prints it."""

from collections.abc import Mapping
from typing import NamedTuple


class Key(NamedTuple):
    action: str  # `action_NAME` on the screen, and `key.NAME` among the messages
    names: str  # as Textual calls them
    shown: str


DIGITS = "123456789"
KEYS = {
    "keys.move": (
        Key("down", "down,j", "↓ j"),
        Key("up", "up,k", "↑ k"),
        Key("page_down", "pagedown", "PgDn"),
        Key("page_up", "pageup", "PgUp"),
        Key("first", "home,g", "Home g"),
        Key("last", "end,G", "End G"),
        Key("next_card", "tab,n", "Tab n"),
        Key("open", "enter", "Enter"),
        Key("read_on", "space", "Space"),
        Key("read_back", "b", "b"),
        Key("back", "escape", "Esc"),
    ),
    "keys.answer": (
        Key("pick", ",".join(DIGITS), "1-9"),
        Key("options", "o", "o"),
        Key("write", "r", "r"),
        Key("dismiss_card", "x", "x"),
        Key("undo", "u", "u"),
    ),
    "keys.task": (
        Key("mark", "m", "m"),
        Key("copy", "c", "c"),
        Key("jump", "p", "p"),
        Key("add", "a", "a"),
        Key("tick", "t", "t"),
        Key("archive", "A", "A"),
    ),
    "keys.board": (
        Key("search", "slash", "/"),
        Key("history", "h", "h"),
        Key("theme", "T", "T"),
        Key("help", "question_mark", "?"),
        Key("quit", "q,ctrl+c", "q Ctrl+C"),
    ),
}
BY_ACTION = {key.action: key for keys in KEYS.values() for key in keys}


def key_list(words: Mapping[str, str]) -> list[list[tuple[str, str]]]:
    """Lines of text and style."""
    lines: list[list[tuple[str, str]]] = []
    for heading, keys in KEYS.items():
        lines += [[], [(words[heading], "bold")]]
        lines += [
            [(f"  {key.shown:10}", "bold blue"), (words[f"key.{key.action}"], "")] for key in keys
        ]
    return lines[1:]
