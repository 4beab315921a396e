"""Hiding credentials and the user's home folder.

Each rule gives the spans of text to mask. Importing `re` would cost a hook more than the rest of
its work, so the rules use string methods. To stay linear, a rule looks a bounded way around each
place that it tries, or else moves past all that it has read.
"""

from agent_board.board.core.redaction.homes import shorten_home
from agent_board.board.core.redaction.scanning import MASK, Span
from agent_board.board.core.redaction.screening import may_name_secret, odd_words

__all__ = ["LOOKAHEAD", "MASK", "hide_secrets"]

# No rule needs more characters than this to know that a secret has begun.
LOOKAHEAD = 4096
_ROUNDS = 8
# No cue says anything about an odd word that is further from it than this.
_CUE_REACH = 96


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
    odd, is_named = odd_words(text), may_name_secret(text)
    spans = _secrets_among_words(text, odd, is_named) if odd or is_named else []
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


def _secrets_among_words(text: str, odd: list[Span], is_named: bool) -> list[Span]:
    from agent_board.board.core.redaction import assignments, cues, nearby, tokens

    reach = (
        (0, len(text)) if is_named else (max(0, odd[0][0] - _CUE_REACH), odd[-1][1] + _CUE_REACH)
    )
    found = cues.find_cues(text, *reach)
    return [
        *tokens.random_tokens(text, odd),
        *assignments.assigned_values(text, found),
        *nearby.password_like_words(text, odd, found),
    ]


def _masked(text: str, spans: list[Span]) -> str:
    kept: list[str] = []
    copied = 0
    for start, end in sorted(spans):
        if start > copied or not kept:
            kept.append(text[copied:start])
        copied = max(copied, end)
    return MASK.join([*kept, text[copied:]])
