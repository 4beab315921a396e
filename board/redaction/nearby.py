"""A password-like word in the same sentence as a cue: `log in as ann with Hunter2!`."""

from agent_board.board.redaction.cues import LOGIN, PASSWORD, Cue, is_labelled_id
from agent_board.board.redaction.looks import is_hex, is_password_like, is_strong_password
from agent_board.board.redaction.scanning import JUDGED, WORD, Span, run_end, run_start

# How many characters may lie between a cue and a word after it, or before it.
_AFTER, _BEFORE = 64, 32
_TELLING = ("is", "was", "to", "be", "now", "it's", ":", "=", "是", "为", "為", "成")
_POINTING = (" in", " at", " of", " on", " from", " since", " by", " for")


def words_near_cues(text: str, shape: str, cues: list[Cue]) -> list[Span]:
    spans = []
    marks = shape.replace("!", "0")
    first = 0
    at = marks.find("0", max(0, cues[0][0] - _BEFORE - JUDGED))
    while 0 <= at < cues[-1][1] + _AFTER + JUDGED:
        start, stop = run_start(text, at, WORD), run_end(text, at, WORD)
        at = marks.find("0", stop)
        word = text[start:stop].lstrip("([{<*:")
        start = stop - len(word)
        word = word.rstrip(",;.:?)]}>\\").removesuffix("**")
        end = start + len(word)
        if len(word) < 4 or text.startswith("=", stop) and text[stop + 1 : stop + 2].isalnum():
            continue
        while first < len(cues) and cues[first][1] < start - _AFTER:
            first += 1
        for cue in cues[first : first + _AFTER]:
            if cue[0] > end + _BEFORE:
                break
            if _is_secret(text, (start, end), cue):
                spans.append((start, end))
                break
    return spans


def _is_secret(text: str, span: Span, cue: Cue) -> bool:
    (start, end), (cue_start, cue_end, kind) = span, cue
    if cue_end <= start:
        between = text[cue_end:start]
    elif end <= cue_start:
        between = text[end:cue_start]
        if not any(link in between for link in (" is ", " as ", " for ", "是", "作")):
            return False
    else:
        return False
    word = text[start : min(end, start + JUDGED)]
    lead = text[max(0, start - 24) : start]
    if ". " in between[:-12] or "\n\n" in between or (cue_end < start - 2 and is_labelled_id(lead)):
        return False
    lead = lead.rstrip(" \n`'\"*：")
    if not is_hex(word):
        return is_password_like(word) if kind == PASSWORD else is_strong_password(word)
    if kind == LOGIN or lead.endswith(_POINTING):
        return False
    if word.isdigit() and len(word) < 20:
        return kind == PASSWORD and len(word) >= 6 and lead.endswith(_TELLING)
    return len(word) >= 20
