"""Split a line into sentences, and tell the agent's own words from those it borrows."""

HIDDEN = "§"
LONGEST_BORROWED = 300
LONGEST_HINT = 40

_QUOTES = (("``", "``"), ("`", "`"), ('"', '"'), ("“", "”"), ("「", "」"), ("『", "』"), ("«", "»"))
# These also serve as apostrophes and operators, so they quote only at the edges of words.
_WORD_QUOTES = ((" '", "'"), (" ‘", "’"), (" *", "?*"), (" _", "?_"))
_ABBREVIATIONS = ("e.g.", "i.e.", " vs.", "etc.", " cf.")
_WIDE_STOPS = "。！？"


def hide_borrowed(text: str) -> str:
    """Blank out code, quotations and URLs, keeping every offset."""
    for opener, closer in _QUOTES + _WORD_QUOTES:
        if opener in text:
            text = _hide_between(text, opener, closer)
    return " ".join(map(_hide_url, text.split(" "))) if "://" in text else text


def split_sentences(text: str) -> list[tuple[str, str]]:
    """Each sentence as shown to a person, and with its borrowed parts hidden."""
    text = plain(text)
    own = hide_borrowed(text)
    ends = sorted(end for stop in ".!?" + _WIDE_STOPS for end in _sentence_ends(own, stop))
    return [
        (text[start:end].strip(), own[start:end].strip())
        for start, end in zip([0, *ends], [*ends, len(text)], strict=True)
        if any(map(str.isalnum, text[start:end]))
    ]


def plain(text: str) -> str:
    """Drop bold marks, except inside code."""
    parts = text.split("`")
    parts[::2] = [part.replace("**", "") for part in parts[::2]]
    return "`".join(parts).strip()


def _hide_between(text: str, opener: str, closer: str) -> str:
    gap = int(opener[0] == " ")
    pieces, kept = [], 0
    start = text.find(opener)
    while start >= 0:
        inside = start + len(opener)
        close = text.find(closer, inside, inside + LONGEST_BORROWED)
        end = close + len(closer)
        if close < 0 or (gap and text[end : end + 1].isalnum()):
            end = inside
        else:
            pieces += [text[kept : start + gap], HIDDEN * (end - start - gap)]
            kept = end
        start = text.find(opener, end)
    return "".join(pieces) + text[kept:]


def _hide_url(word: str) -> str:
    start = word.find("://")
    if start < 0:
        return word
    end = next((at for at in range(start, len(word)) if not word[at].isascii()), len(word))
    end = start + len(word[start:end].rstrip(".,;:!?)"))
    return word[:start] + HIDDEN * (end - start) + word[end:]


def _sentence_ends(own: str, stop: str) -> list[int]:
    ends = []
    at = own.find(stop)
    while at >= 0:
        end = at + 1
        while own.startswith((")", "）", "*", "_"), end):
            end += 1
        after = own[end : end + 1]
        unspaced = stop in _WIDE_STOPS or (stop == "?" and after > HIDDEN)
        goes_on = own.endswith(_ABBREVIATIONS, 0, end) or (stop in "?？" and _is_hint(own, end))
        if (unspaced or after == " ") and not goes_on:
            ends.append(end)
        at = own.find(stop, end)
    return ends


def _is_hint(own: str, start: int) -> bool:
    """Whether the line ends with a few words in brackets, as in "Go on? (yes / no)"."""
    rest = own[start:].strip() if len(own) - start <= LONGEST_HINT else ""
    return rest.startswith(("(", "[", "（")) and rest.endswith((")", "]", "）"))
