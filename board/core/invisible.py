"""Showing the characters that would hide from a reader, or act on their terminal."""

import unicodedata

# Python calls these printable, but they have no shape: fillers, joiners, variation selectors.
_SHAPELESS = frozenset(
    "\u034f\u115f\u1160\u17b4\u17b5\u180b\u180c\u180d\u180f\u2800\u3164\uffa0"
).union(map(chr, (*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))))


def visible(text: str) -> str:
    return text.translate(
        {ord(each): f"⟨U+{ord(each):04X}⟩" for each in set(text) if _is_unseen(each)}
    )


def visible_line(text: str) -> str:
    return visible(text).replace("\n", "⟨U+000A⟩")


def _is_unseen(character: str) -> bool:
    if character in "\n\t ":
        return False
    return character in _SHAPELESS or unicodedata.category(character)[0] in "CZ"
