"""A password-like word in the same sentence as a cue: `log in as ann with Hunter2!`."""

from agent_board.board.core.redaction.cues import LOGIN, PASSWORD, Cue, is_labelled_id
from agent_board.board.core.redaction.looks import (
    has_every_class,
    has_id_prefix,
    is_hex,
    is_password_like,
    is_strong_password,
)
from agent_board.board.core.redaction.scanning import DIGITS, JUDGED, QUOTES, Span, assigns_at

# How many characters may lie between a cue and a word after it, or before it.
_AFTER, _BEFORE = 64, 32
_MOST_CUES = 8
_TELLING = ("is", "was", "to", "be", "now", "it's", ":", "=", "是", "为", "為", "成")
_POINTING = (" in", " at", " of", " on", " from", " since", " by", " for")


def password_like_words(text: str, odd: list[Span], cues: list[Cue]) -> list[Span]:
    spans = []
    first = 0
    for start, stop in odd:
        word = text[start:stop].lstrip("([{<*:")
        start = stop - len(word)
        word = word.rstrip(",;.:?)]}>\\").removesuffix("**")
        span = start, start + len(word)
        if len(word) < 6 or word.startswith("-p") or assigns_at(text, stop) or _is_id(word):
            continue
        while first < len(cues) and cues[first][1] < start - _AFTER:
            first += 1
        near = (cue for cue in cues[first : first + _MOST_CUES] if cue[0] <= span[1] + _BEFORE)
        if has_every_class(word) or any(_is_secret(text, span, cue) for cue in near):
            spans.append(span)
    return spans


def _is_id(word: str) -> bool:
    """A session's or a request's, or an issue tracker's such as `shop-k3x9z.2`."""
    project, _, code = word.rstrip(DIGITS).removesuffix(".").rpartition("-")
    is_item = project.replace("-", "").isalpha() and code.isalnum() and len(code) <= 8
    return has_id_prefix(word) or (is_item and word.islower())


def _is_secret(text: str, span: Span, cue: Cue) -> bool:
    (start, end), (cue_start, cue_end, kind) = span, cue
    if cue_end <= start:
        between = text[cue_end:start]
    elif end <= cue_start:
        between = text[end:cue_start]
        if not any(link in between for link in (" is ", " as ", " for ", "是", "作", "这", "這")):
            return False
    else:
        return False
    word = text[start : min(end, start + JUDGED)]
    lead = text[max(0, start - 24) : start]
    if ". " in between[:-12] or "\n\n" in between or (cue_end < start - 2 and is_labelled_id(lead)):
        return False
    name = text[cue_start:cue_end].lower()
    if kind == LOGIN and any(common in name for common in ("session", "code", "basic")):
        return False  # These speak only for a value that is assigned to them.
    is_login = (
        name.startswith("cred")
        or (name in ("pass", "auth") and between == " " and cue_end < start)
        or (name.endswith(("auth", "login")) and lead[-1:] in QUOTES)
        or (kind == LOGIN and lead.endswith(" / "))
    )
    lead = lead.rstrip(" \n`'\"*：")
    if not is_hex(word):
        return is_password_like(word) if kind == PASSWORD or is_login else is_strong_password(word)
    if kind == LOGIN or lead.endswith(_POINTING):
        return False
    if word.isdigit() and len(word) < 20:
        return kind == PASSWORD and len(word) >= 6 and lead.endswith(_TELLING)
    return len(word) >= 20
