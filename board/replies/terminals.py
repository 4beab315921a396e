"""Which terminal shows a session. Where one server runs many sessions, only its title can say."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_CLIPPED = re.compile(r"(.+)(?:…|\.\.\.)")


class Terminals(NamedTuple):
    """The processes that may show a session. Without a `title`, each of them does."""

    pids: Sequence[int] = ()
    title: str = ""  # a pattern, whose one group is the name of the session on screen
    name: str = ""
    rivals: Sequence[str] = ()  # the names of the other sessions that they may show

    def shows_it(self, title: str) -> bool:
        if not self.title:
            return True
        if not (found := re.fullmatch(self.title, title)):
            return False
        return _fits(self.name, found[1]) and not any(_fits(r, found[1]) for r in self.rivals)


def _fits(name: str, shown: str) -> bool:
    name, shown = " ".join(name.split()), " ".join(shown.split())
    clipped = _CLIPPED.fullmatch(shown)
    return name.startswith(clipped[1]) if clipped else name == shown
