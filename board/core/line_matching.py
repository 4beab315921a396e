"""difflib's matching, with a bound on its work, which otherwise grows as a text's square."""

from collections import Counter
from difflib import Match, SequenceMatcher
from itertools import accumulate

_STEPS = 5_000_000  # About a second. A count, so that the same texts always give the same diff.


class LineMatcher(SequenceMatcher[str]):
    """Past the bound, a stretch matches only at its ends. The diff is then longer, but true."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self._old, self._new, self._left = old, new, _STEPS
        # difflib tries each line against all its twins, unless they are over 1% of a long text.
        twins, most = Counter(new), max(200, len(new) // 100 + 1)
        self._costs = [0, *accumulate(1 + twins[line] * (twins[line] <= most) for line in old)]

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        if (cost := self._costs[-1 if ahi is None else ahi] - self._costs[alo]) <= self._left:
            self._left -= cost
            if (found := super().find_longest_match(alo, ahi, blo, bhi)).size:
                return found
        old, new = self._old[alo:ahi], self._new[blo:bhi]
        if size := _shared_start(old, new):
            return Match(alo, blo, size)
        size = _shared_start(old[::-1], new[::-1])
        return Match(alo + len(old) - size, blo + len(new) - size, size)


def _shared_start(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))
