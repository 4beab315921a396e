"""The time at which a usage limit resets, from the words in which an agent gives it."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from agent_board.board.core.times import MINUTE

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# "resets 3am (Asia/Tokyo)", "resets Jan 5, 4:17pm (UTC)", "Try again at Jan 6th, 2027 1:18 AM"
_RESET = re.compile(
    r"(?:resets|[Tt]ry again at) "
    r"(?:(?P<month>\w{3}) (?P<day>\d+)[a-z]*,? (?:(?P<year>\d{4}),? )?(?:at )?)?"
    r"(?P<hour>\d+)(?::(?P<minute>\d\d))?\s?(?P<half>[AaPp])[Mm](?: \((?P<zone>[\w/+-]+)\))?"
)


def reset_time(text: str, said_at: float) -> float:
    """The first such time after `said_at`, local unless a zone is named; 0 if there is none."""
    if not (found := _RESET.search(text)):
        return 0
    try:
        # The seconds are cut off, so a reset within the minute reads as just past.
        said = datetime.fromtimestamp(said_at - MINUTE, _zone(found["zone"]))
        hour = int(found["hour"]) % 12 + 12 * (found["half"] in "Pp")
        at = said.replace(hour=hour, minute=int(found["minute"] or 0), second=0, microsecond=0)
        if found["month"]:
            month, day = _MONTHS.index(found["month"]) + 1, int(found["day"])
            year = int(found["year"] or said.year + ((month, day) < (said.month, said.day)))
            at = at.replace(year, month, day)
        elif at < said:
            at += timedelta(days=1)
        return at.timestamp()
    except (ValueError, LookupError, OverflowError, OSError):
        return 0


def _zone(name: str | None) -> ZoneInfo | None:
    return ZoneInfo(name) if name else None
