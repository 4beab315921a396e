"""Hiding credentials and the user's home folder.

Each rule gives the spans of text to mask. Importing `re` would cost a hook more than the rest of
its work, so the rules use string methods. To stay linear, a rule looks a bounded way around each
place that it tries, or else moves past all that it has read.

Quick tests spare ordinary text the rules, and may say yes too often. Nearly every string on a board
passes through them, so each search is written out, and comes behind a search for one character,
which is many times quicker.
"""

from agent_board.board.core.redaction.homes import shorten_home
from agent_board.board.core.redaction.scanning import NAME, WORD, Span, run_end, run_start, shape_of

MASK = "•••"
# No rule needs more characters than this to know that a secret has begun.
LOOKAHEAD = 4096
_ROUNDS = 8
# No cue says anything about a candidate that is further from it than this.
_CUE_DISTANCE = 96
_UNBROKEN = "a" * 20
_CAPITALS = "A" * 16
_NAMES = ("key", "token", "secret", "pass", "psk", "pin")


def hide_secrets(text: str, home: str) -> str:
    """Mask credentials and shorten `home` to `~`. Doing it again changes nothing."""
    rounds = 0
    # One mask can bare the start of another secret, or bring one near to a cue.
    while True:
        spans = _secrets(text)
        hidden = _masked(text, spans) if spans else text
        if "/" in hidden:
            hidden = shorten_home(hidden, home)
        if hidden == text:
            return text
        text, rounds = hidden, rounds + 1
        if rounds == _ROUNDS:
            return MASK  # Only a text built for the purpose never settles.


def _secrets(text: str) -> list[Span]:
    # Most text needs few of the rules or none, so each is imported where it is needed.
    candidates, is_named = _candidate_words(text), _may_name_secret(text)
    spans = _secrets_among_words(text, candidates, is_named) if candidates or is_named else []
    has_flag = "-" in text and " -" in text and text.count(" -") > text.count(" - ")
    if has_flag or ("|" in text and "echo " in text):
        from agent_board.board.core.redaction.commands import command_passwords

        spans += command_passwords(text)
    if "V" in text and "PRIVATE KEY" in text:
        from agent_board.board.core.redaction.private_keys import private_keys

        spans += private_keys(text)
    if "@" in text:
        from agent_board.board.core.redaction.urls import url_passwords

        spans += url_passwords(text)
    return spans


def _secrets_among_words(text: str, candidates: list[Span], is_named: bool) -> list[Span]:
    from agent_board.board.core.redaction import assignments, cues, tokens

    first = 0 if is_named else max(0, candidates[0][0] - _CUE_DISTANCE)
    found = cues.find_cues(
        text, first, len(text) if is_named else candidates[-1][1] + _CUE_DISTANCE
    )
    return [
        *tokens.random_tokens(text, candidates),
        *assignments.assigned_values(text, found),
        *tokens.password_like_words(text, candidates, found),
    ]


def _masked(text: str, spans: list[Span]) -> str:
    kept: list[str] = []
    copied = 0
    for start, end in sorted(spans):
        if start > copied or not kept:
            kept.append(text[copied:start])
        copied = max(copied, end)
    return MASK.join([*kept, text[copied:]])


def _candidate_words(text: str) -> list[Span]:
    """The words with a shape that a token or a strong password is all but sure to have."""
    shape = shape_of(text)
    found: list[Span] = []
    if "0" in shape:
        flat = shape.lower()
        if "0a" in flat or "aa0" in flat or "000000" in flat:
            found += _words_with(("0a", "aa0", "000000"), text, flat, 6)
    if "!" in shape:
        found += _words_with(("a!a", "a!0", "0!"), text, shape.lower(), 6)
    if "A" in shape[1:] and ("AaA" in shape or "AAa" in shape or _CAPITALS in shape):
        found += _words_with(("AaA", "AAa", _CAPITALS), text, shape, 12)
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


def _may_name_secret(text: str) -> bool:
    """Whether a name might make a secret of a word that is no candidate: `PASSWORD=swordfish`."""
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
