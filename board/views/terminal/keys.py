"""The one table of keys: the terminal board binds it, and `--keys` prints it."""

from collections.abc import Mapping
from typing import NamedTuple


class Key(NamedTuple):
    action: str  # `action_NAME` on the screen, and `key.NAME` among the messages
    names: str  # as Textual calls them
    shown: str

    @property
    def cap(self) -> str:
        return self.shown.split()[0]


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
        Key("next_unread", "N", "N"),
        Key("open", "enter", "Enter"),
        Key("read_on", "space", "Space"),
        Key("read_back", "b", "b"),
        Key("back", "escape", "Esc"),
    ),
    "keys.answer": (
        Key("pick", ",".join(DIGITS), "1-9"),
        Key("options", "o", "o"),
        Key("write", "r", "r"),
        Key("yes", "y", "y"),
        Key("refine", "F", "F"),
        Key("withdraw", "W", "W"),
        Key("dismiss_card", "x", "x"),
        Key("undo", "u", "u"),
    ),
    "keys.task": (
        Key("diff", "D", "D"),
        Key("instruct", "i", "i"),
        Key("stop", "S", "S"),
        Key("mark", "m", "m"),
        Key("resume", "R", "R"),
        Key("copy", "c", "c"),
        Key("jump", "p", "p"),
        Key("add", "a", "a"),
        Key("tick", "t", "t"),
        Key("untick", "U", "U"),
        Key("edit", "e", "e"),
        Key("remove_task", "X", "X"),
        Key("archive", "A", "A"),
        Key("restore", "B", "B"),
    ),
    "keys.session": (
        Key("earlier", "left_square_bracket", "["),
        Key("later", "right_square_bracket", "]"),
        Key("take_back", "u", "u"),
    ),
    "keys.writing": (
        Key("submit", "enter", "Enter"),
        Key("new_line", "ctrl+j,shift+enter", "Ctrl+J"),
        Key("mode", "tab", "Tab"),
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
_OF_A_SESSION = (*KEYS["keys.session"], *KEYS["keys.writing"])
_OF_THE_LIST = {
    *("open", "pick", "options", "refine", "withdraw", "dismiss_card", "undo"),
    *("untick", "edit", "remove_task", "restore"),
    *("add", "tick", "archive", "search", "history"),
}
ON_BOARD = [key for key in BY_ACTION.values() if key not in _OF_A_SESSION]
IN_SESSION = [
    key for key in BY_ACTION.values() if key.action not in {*_OF_THE_LIST, "submit", "new_line"}
]


def key_list(words: Mapping[str, str]) -> list[list[tuple[str, str]]]:
    """Lines of text and style."""
    lines: list[list[tuple[str, str]]] = []
    for heading, keys in KEYS.items():
        lines += [[], [(words[heading], "bold")]]
        lines += [
            [(f"  {key.shown:10}", "bold blue"), (words[f"key.{key.action}"], "")] for key in keys
        ]
    return lines[1:]
