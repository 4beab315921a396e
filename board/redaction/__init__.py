"""Hiding credentials and the user's home folder.

Each rule yields the spans of text to mask. Importing `re` would cost a hook more than the rest of
its work, so the rules use string methods. To stay linear, a rule looks a bounded way around each
place that it tries, or else moves past all that it has read.
"""

from __future__ import annotations

from agent_board.board.redaction.assignments import assigned_values
from agent_board.board.redaction.commands import command_passwords
from agent_board.board.redaction.cues import find_cues
from agent_board.board.redaction.homes import shorten_home
from agent_board.board.redaction.nearby import words_near_cues
from agent_board.board.redaction.scanning import MASK, Span, shape_of
from agent_board.board.redaction.tokens import private_keys, random_tokens
from agent_board.board.redaction.urls import url_passwords

__all__ = ["LOOKAHEAD", "MASK", "hide_secrets"]

# No rule needs more characters than this to know that a secret has begun.
LOOKAHEAD = 4096
_ROUNDS = 8


def hide_secrets(text: str, home: str) -> str:
    """Mask credentials and shorten `home` to `~`. Doing it again changes nothing."""
    # One mask can bare the start of another secret, or bring one near to a cue.
    for _ in range(_ROUNDS):
        before = text
        if spans := _secrets(text):
            text = _masked(text, spans)
        if "/" in text:
            text = shorten_home(text, home)
        if text == before:
            return text
    return MASK  # Only a text built for the purpose never settles.


def _secrets(text: str) -> list[Span]:
    spans: list[Span] = []
    shape = shape_of(text)
    spans += random_tokens(text, shape)
    if "PRIVATE KEY" in text:
        spans += private_keys(text)
    if "@" in text:
        spans += url_passwords(text)
    if " -" in text or "|" in text:
        spans += command_passwords(text)
    if cues := find_cues(text):
        spans += assigned_values(text, cues)
        spans += words_near_cues(text, shape, cues)
    return spans


def _masked(text: str, spans: list[Span]) -> str:
    kept = []
    copied = 0
    for start, end in sorted(spans):
        if start > copied or not kept:
            kept.append(text[copied:start])
        copied = max(copied, end)
    return MASK.join([*kept, text[copied:]])
