"""Which language a command speaks, and how it prints colours and JSON."""

import os
import sys

from agent_board.board.core.errors import BoardError
from agent_board.board.core.parsing import json_bytes
from agent_board.board.language import Words, language_named, locale_language
from agent_board.board.store.settings import locate, read_settings
from agent_board.board.system.paths import Paths


def words_for(paths: Paths, lang: str | None, *catalogues: str) -> Words:
    """In the language of the flag, else of the settings, else of the locale."""
    if not lang and (chosen := read_settings(paths.settings).get("lang")):
        lang = language_named(chosen)
        if not lang:
            raise BoardError(f'{paths.settings}: lang must be "en", "zh-TW" or "zh-CN"')
    return Words(lang or locale_language(), *catalogues)


def translated(error: BoardError | OSError, lang: str | None) -> Exception:
    """The error to raise in its place. A closed pipe stays what it is, since it is not printed."""
    if isinstance(error, BrokenPipeError):
        return error
    try:
        words = words_for(locate(), lang)
    except (BoardError, OSError):  # The settings themselves are at fault.
        words = Words(lang or locale_language())
    return BoardError(words.reason(error))


def wants_colour() -> bool:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not is_plain


def print_json(**fields: object) -> None:
    print_document({"schemaVersion": 1, **fields})


def print_document(document: object) -> None:
    sys.stdout.buffer.writelines((json_bytes(document, errors="replace"), b"\n"))
