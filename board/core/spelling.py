"""Comparing texts that a keyboard, a file system or a Markdown formatter spells differently."""

_FIRST_IDEOGRAPH = "\u2e80"
_FULL_WIDTH = "[０-９Ａ-Ｚａ-ｚ．＿－／]"  # What a name typed with an input method is made of.
_QUOTES = dict.fromkeys(map(ord, '"“”「」『』'), " ")


def same_form(text: str) -> str:
    """The spelling that all of them share. It is for comparing, never for showing.

    Plain text stays as it is, so the digests that version 0.1 took of it still match.
    """
    if "*" in text or "\\" in text:
        text = text.replace("\\", "").replace("*", "_")
    if "``" in text:
        text = "`".join(filter(None, f" {text} ".split("`")))
    if "](" in text:
        text = text.replace('"', "'")
    if text.isascii():
        return " ".join(text.split()) if "  " in text or "\t" in text else text.strip()
    from unicodedata import normalize

    # Formatters put spaces between Chinese and Latin text, and wrap Chinese anywhere.
    pieces: list[str] = []
    for word in normalize("NFC", text).split():
        if pieces and max(pieces[-1][-1], word[0]) < _FIRST_IDEOGRAPH:
            pieces.append(" ")
        pieces.append(word)
    return "".join(pieces)


def searchable(text: str) -> str:
    """What a search compares: any case or width, with composed accents. It is quick."""
    if text.isascii():
        return text.lower()
    from unicodedata import normalize

    return narrowed(normalize("NFC", text.casefold()))


def narrowed(text: str) -> str:
    """With full-width letters and digits as ASCII. Every character keeps its place."""
    import re
    from unicodedata import normalize

    return re.sub(_FULL_WIDTH, lambda wide: normalize("NFKC", wide[0]), text)


def search_words(query: str) -> list[str]:
    """Chinese and Latin text are words apart, since there may be a space between them or none.

    People put quotes around a phrase, where the text has none.
    """
    from itertools import groupby

    words = searchable(query).translate(_QUOTES).split() or query.split()
    scripts = (groupby(word, _FIRST_IDEOGRAPH.__le__) for word in words)
    return list(dict.fromkeys("".join(run) for runs in scripts for _, run in runs))


def folded(text: str) -> str:
    """`same_form`, in any case."""
    return same_form(text).casefold()
