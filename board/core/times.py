"""Times as the files write them."""

import time

MINUTE = 60
HOUR = 3600
DAY = 86400
DEFAULT_DAYS = 7  # of History
MAX_DAYS = 90
LAST_TIME = 250_000_000_000  # Every time zone writes it with a year of four digits.


def utc_text(at: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))


def local_date(at: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(at))


def clock_time(at: float, now: float) -> str:
    """Local, with its date unless that is today."""
    return time.strftime("%m-%d %H:%M" if days_between(now, at) else "%H:%M", time.localtime(at))


def parse_time(text: str) -> float | None:
    """An ISO 8601 time. With no zone it is local; a bare date is midnight UTC."""
    import datetime  # `from datetime import` would take five times as long at each call.

    try:
        whole = f"{text}T00:00Z" if len(text) == 10 else text
        at = datetime.datetime.fromisoformat(whole).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
    return at if 0 <= at < LAST_TIME else None


def start_of_day(date: str) -> float | None:
    return parse_time(f"{date}T00:00")


def days_between(earlier: float, later: float) -> int:
    """Local calendar days."""
    first, last = (int(at + time.localtime(at).tm_gmtoff) // DAY for at in (earlier, later))
    return last - first


def date_before(now: float, days: int) -> str:
    return utc_text(now + time.localtime(now).tm_gmtoff - days * DAY)[:10]
