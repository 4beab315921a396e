"""Quick tests that spare ordinary text the rules. They may say yes too often.

Nearly every string on a board passes through here, so each search is written out, and comes behind
a search for one character, which is many times quicker.
"""

from agent_board.board.core.redaction.scanning import NAME, WORD, Span, run_end, run_start, shape_of

_UNBROKEN = "a" * 20
_SHOUTED = "A" * 16
_NAMES = ("key", "token", "secret", "pass", "psk", "pin")


def odd_words(text: str) -> list[Span]:
    """The words with a shape that a token or a strong password is all but sure to have."""
    shape = shape_of(text)
    found: list[Span] = []
    if "0" in shape:
        flat = shape.lower()
        if "0a" in flat or "aa0" in flat or "000000" in flat:
            found += _words_with(("0a", "aa0", "000000"), text, flat, 6)
    if "!" in shape:
        found += _words_with(("a!a", "a!0", "0!"), text, shape.lower(), 6)
    if "A" in shape[1:] and ("AaA" in shape or "AAa" in shape or _SHOUTED in shape):
        found += _words_with(("AaA", "AAa", _SHOUTED), text, shape, 12)
    if _UNBROKEN in shape:
        found += _words_with((_UNBROKEN,), text, shape, 20)
    return found and sorted(set(found))


def _words_with(signs: tuple[str, ...], text: str, shape: str, shortest: int) -> list[Span]:
    words = []
    for sign in signs:
        at = shape.find(sign)
        while at >= 0:
            start, end = run_start(text, at, WORD), run_end(text, at, WORD)
            if end - start >= shortest:
                words.append((start, end))
            at = shape.find(sign, end)
    return words


def may_name_secret(text: str) -> bool:
    """Whether a name might make a secret of a word that is not odd: `PASSWORD=swordfish`."""
    if not text.isascii():
        if "密" in text or "口" in text or "钥" in text or "鑰" in text or "牌" in text:
            return True
        text = text.encode("ascii", "ignore").decode()
    lower = text.lower()
    if "w" in lower and ("passw" in lower or "pw" in lower):
        return True
    # `epass` is in `requirepass` and `-storepass`.
    if "phrase" in lower or "epass" in lower or "PIN" in text:
        return True
    if ":" in text and ("secret:" in lower or "key:" in lower or "mnemonic:" in lower):
        return True
    if "=" in text or '"' in text or "_" in text or "'" in text or "--" in text or "-pass" in text:
        return "identified by" in lower or any(_leads_on(lower, name) for name in _NAMES)
    return False


def _leads_on(lower: str, name: str) -> bool:
    """Whether `name` is ever in a flag, or followed by more than the next word of a sentence."""
    at = lower.find(name)
    while at >= 0:
        after = lower[at : at + 64].lstrip(NAME).lstrip(" ")
        if not after[:1].isalpha() or lower[at - 1 : at] in ("-", "_"):
            return True
        at = lower.find(name, at + 1)
    return False
