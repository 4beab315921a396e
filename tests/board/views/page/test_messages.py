"""The page's scripts and their catalogues agree."""

import re
from pathlib import Path
from string import Formatter

from agent_board import board
from agent_board.board.language import LANGUAGES, Words

BOARD_FOLDER = Path(next(iter(board.__path__)))


def test_every_language_has_every_message_that_the_scripts_use():
    def fields(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    source = "".join(path.read_text() for path in BOARD_FOLDER.glob("views/page/static/**/*.[jh]*"))
    used = set(re.findall(r'(?:\bsay\(|\blink\(|data-say=|data-label=)"(\w+)"', source))
    english, *others = (Words(lang, "page", "past", "phone") for lang in LANGUAGES)
    assert {"addTask", "readThenAllow"} <= used
    assert used <= english.keys()
    for words in others:
        assert {key: fields(text) for key, text in words.items()} == {
            key: fields(text) for key, text in english.items()
        }
