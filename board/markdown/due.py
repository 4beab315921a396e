"""Due dates, written `due 2026-03-14`, `due: 3/14` or `截止 03/20` in a title or a note."""

import re
from datetime import date, timedelta

_DUE = re.compile(
    r"(?:(?<![A-Za-z])[Dd][Uu][Ee]|截止)[ :：]{0,9}"
    r"(?:(\d{4})[-/])?(1[0-2]|0?[1-9])[-/](3[01]|[12]\d|0?[1-9])(?!\d)"
)
_STILL_THIS_YEAR = timedelta(days=60)


def due_date(texts: list[str], today: date) -> date | None:
    """The first that a text gives. One that says nothing else is the Due field, and comes first."""
    for text in sorted(texts, key=is_only_due, reverse=True):
        if (found := _DUE.search(text)) and 0 < (year := int(found[1] or today.year)) < 9999:
            due = _date(year, found)
            is_next_year = not found[1] and today - due > _STILL_THIS_YEAR
            return _date(year + 1, found) if is_next_year else due
    return None


def is_only_due(note: str) -> bool:
    return bool(_DUE.fullmatch(note))


def without_due(text: str) -> str:
    return _DUE.sub("", text).strip(" ,;，；")


def _date(year: int, found: re.Match[str]) -> date:
    """The 31st of a shorter month rolls into the next."""
    return date(year, int(found[2]), 1) + timedelta(days=int(found[3]) - 1)
