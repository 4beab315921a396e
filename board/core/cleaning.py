"""Making text that anyone wrote safe to store and to show."""

from __future__ import annotations

from agent_board.board.core.redaction import LOOKAHEAD, hide_secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_ELLIPSIS = "…"
# A clip gives up this many characters at most to end on a whole word.
_LONGEST_WORD = 40

_HIDDEN_RANGES = (
    (0x00, 0x08),  # C0 controls, but for the tab and the line breaks
    (0x0E, 0x1F),
    (0x7F, 0x84),  # DEL and C1 controls, but for the line break
    (0x86, 0x9F),
    (0xAD, 0xAD),  # soft hyphen
    (0x61C, 0x61C),  # Arabic letter mark
    (0x180E, 0x180E),  # Mongolian vowel separator
    (0x200B, 0x200B),  # zero-width space
    (0x200E, 0x200F),  # bidi marks
    (0x202A, 0x202E),  # bidi embeddings and overrides
    (0x2060, 0x206F),  # word joiner, invisible operators, bidi isolates
    (0xD800, 0xDFFF),  # lone surrogates
    (0xFEFF, 0xFEFF),  # byte-order mark
    (0xFFF9, 0xFFFB),  # annotation marks
)
# Emoji, flags and some scripts need these; after an ASCII character they only split a word unseen.
_JOINERS = frozenset("\u200c\u200d\ufe0e\ufe0f\u034f").union(map(chr, range(0xE0000, 0xE0080)))
_KEYCAP = "\ufe0f\u20e3"


def clean(text: str, home: str = "", limit: int = 600) -> str:
    """One redacted line of at most `limit` UTF-16 units. Cleaning it again changes nothing."""
    size = len(text)
    if size > 2 * (limit + LOOKAHEAD):
        return _clip(_redacted_start(text, home, limit), home, limit)
    # Most text is plain ASCII, and a board cleans thousands of strings.
    line = text.strip() if text.isascii() and text.isprintable() else _one_line(text)
    text = hide_secrets(line, home)
    if len(text) * 2 <= limit or _units(text) <= limit:
        return text
    return _clip(text, home, limit)


def redact(text: str, home: str = "") -> str:
    """The whole text, with its line breaks, less secrets, the home folder and hidden characters."""
    return hide_secrets(without_hidden(text), home)


def _one_line(text: str) -> str:
    if _is_plain(text):
        return text.strip()
    lines = without_hidden(text).replace("\t", " ").splitlines()
    return " ".join(filter(None, map(str.strip, lines)))


def _is_plain(text: str) -> bool:
    return text.isprintable() and not ("\ufe0f" in text or "\ufe0e" in text or "\u034f" in text)


def without_hidden(text: str) -> str:
    if _is_plain(text.replace("\n", "")):
        return text
    if "\x1b" in text:
        first, *escaped = text.split("\x1b")
        text = first + "".join(map(_after_escape, escaped))
    characters = set(text)
    text = text.translate({ord(each): None for each in characters if _is_hidden(each)})
    return text if characters.isdisjoint(_JOINERS) else _without_stray_joiners(text)


def _is_hidden(character: str) -> bool:
    code = ord(character)
    return not character.isprintable() and any(low <= code <= high for low, high in _HIDDEN_RANGES)


def _after_escape(text: str) -> str:
    """What remains of the text between one ESC and the next, once the sequence has ended."""
    if text.startswith("["):
        rest = text[1:].lstrip("0123456789:;<=>?")
        return rest[1:] if "@" <= rest[:1] <= "~" else rest
    if text.startswith("]"):  # A title or a link: it ends at a bell, or at the next ESC.
        command, bell, rest = text.partition("\a")
        return rest if bell else "".join(command.partition("\n")[1:])
    return text.removeprefix("\\").removeprefix("(B")


def _without_stray_joiners(text: str) -> str:
    kept: list[str] = []
    for at, character in enumerate(text):
        follows_script = bool(kept) and not kept[-1].isascii() and not kept[-1].isspace()
        if character not in _JOINERS or follows_script or text.startswith(_KEYCAP, at):
            kept.append(character)
    return "".join(kept)


def _redacted_start(text: str, home: str, limit: int) -> str:
    """The start of a long text, as far as reading on would not change how it is redacted."""
    line = _one_line(text[: 4 * (limit + LOOKAHEAD)])
    shorter = hide_secrets(line[:-LOOKAHEAD], home)
    longer = hide_secrets(line, home)
    return shorter[: shared_length([shorter[: limit + 1], longer])]


def shared_length(sequences: Sequence[Sequence[str]]) -> int:
    """Of the start that they all have. Python 3.15 deprecates `os.path.commonprefix`."""
    differing = (
        at for at, items in enumerate(zip(*sequences, strict=False)) if len(set(items)) > 1
    )
    return next(differing, min(map(len, sequences), default=0))


def _units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16")) // 2 - 1


def _clip(text: str, home: str, limit: int) -> str:
    """End redacted text with an ellipsis, within the limit."""
    end = min(len(text), limit - 1)
    while end > 0 and (excess := _units(text[:end]) + 1 - limit) > 0:
        end -= (excess + 1) // 2
    if 0 < end < len(text):
        space = text.rfind(" ", max(end - _LONGEST_WORD, end // 2), end + 1)
        end = space if space > 0 else end
    while end >= 0:
        clipped = text[:end].rstrip().rstrip("\u200d") + _ELLIPSIS
        # A cut can make an ordinary word look like something to hide: `/root-cause`, `/root…`.
        if hide_secrets(clipped, home) == clipped:
            return clipped
        end -= 1
    return ""


def clean_options(offered: list[str], clean: Callable[[str], str]) -> list[str]:
    """Options that masking or clipping would make alike are told apart by their numbers."""
    shown = list(map(clean, offered))
    if len(set(shown)) == len(set(offered)):
        return shown
    return [clean(f"({number}) {option}") for number, option in enumerate(offered, 1)]
