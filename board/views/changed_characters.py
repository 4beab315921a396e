"""Which characters of a patch's lines changed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

Span = tuple[int, int]  # start and end, in the line with its sign

_PIECE = re.compile(r"[A-Za-z]+|\d+|\s+|.")
_MOST_PIECES = 200  # Matching takes quadratic time.
_ALIKE_FROM = 0.4


def partners(lines: Sequence[str]) -> dict[int, int]:
    """Each removed line's index to that of the added line in its place, and the other way."""
    found: dict[int, int] = {}
    removed: list[int] = []
    taken = 0
    for index, line in enumerate(lines):
        if line.startswith("+"):
            if taken < len(removed):
                found[index], found[removed[taken]] = removed[taken], index
            taken += 1
        elif not line.startswith("\\"):  # "No newline at end of file" can stand between the two.
            if taken or not line.startswith("-"):
                removed, taken = [], 0
            if line.startswith("-"):
                removed.append(index)
    return found


def changed_spans(line: str, partner: str) -> list[Span]:
    """The words and signs of `line` that its partner lacks; none if the two are not alike."""
    ours, theirs = _PIECE.findall(line[1:]), _PIECE.findall(partner[1:])
    starts = list(accumulate(map(len, ours), initial=1))
    head = _alike_at_start(ours, theirs)
    tail = _alike_at_start(ours[head:][::-1], theirs[head:][::-1])
    ours, theirs = ours[head : len(ours) - tail], theirs[head : len(theirs) - tail]
    if max(len(ours), len(theirs)) > _MOST_PIECES:
        changed = [(0, len(ours))]
    else:
        edits = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        changed = [(start, end) for kind, start, end, _, _ in edits if kind != "equal"]
    spans = [(starts[head + start], starts[head + end]) for start, end in changed if start < end]
    kept = len(line) - sum(end - start for start, end in spans)
    return spans if 2 * kept >= _ALIKE_FROM * (len(line) + len(partner)) else []


def _alike_at_start(ours: list[str], theirs: list[str]) -> int:
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(ours), len(theirs)))
