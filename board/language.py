"""Which language the board speaks, and its message catalogues."""

from __future__ import annotations

import os

from agent_board.board.core.errors import reason_of
from agent_board.board.core.parsing import parse_json
from agent_board.board.core.times import DAY, HOUR, MINUTE, days_between
from agent_board.board.system.files import read_bytes

LANGUAGES = ("en", "zh-TW", "zh-CN")
CLOCK_TOLERANCE = 5 * MINUTE
_CATALOGUES = os.path.join(os.path.dirname(__file__), "messages")


class Words(dict[str, str]):
    """One language's messages: those of the board, and of any further catalogues."""

    def __init__(self, lang: str, *catalogues: str) -> None:
        self.lang = lang
        for name in ("board", *catalogues):
            self.update(parse_json(read_bytes(f"{_CATALOGUES}/{lang}/{name}.json")))

    def say(self, key: str, **values: object) -> str:
        """A `reason` is translated too."""
        if "reason" in values:
            values["reason"] = self.reason(values["reason"])
        return self[key].format_map(values)

    def reason(self, cause: object) -> str:
        """An error, or its English text, in this language."""
        text = reason_of(cause) if isinstance(cause, Exception) else str(cause)
        if self.lang == "en":
            return text
        from agent_board.board.core.translating import translated

        return translated(text, parse_json(read_bytes(f"{_CATALOGUES}/{self.lang}/errors.json")))

    def duration(self, seconds: float) -> str:
        if seconds < 2 * HOUR:
            return self.say("minutes", n=int(seconds // MINUTE))
        return self.say("hours", n=int(seconds // HOUR))

    def age(self, at: float | None, now: float, *, day_only: bool = False) -> str:
        if at is None:
            return self["unknownTime"]
        elapsed = now - at
        if elapsed < -CLOCK_TOLERANCE:
            return self["futureTime"]
        days = days_between(at, now) if day_only else int(elapsed // DAY)
        if days > 0:
            return self["yesterday"] if days == 1 else self.say("daysAgo", n=days)
        if day_only:
            return self["today"]
        if elapsed >= HOUR:
            return self.say("hoursAgo", n=int(elapsed // HOUR))
        if elapsed >= MINUTE:
            return self.say("minutesAgo", n=int(elapsed // MINUTE))
        return self["justNow"]


def language_named(name: str) -> str | None:
    """Our language for a tag or locale such as `zh_HK.UTF-8`."""
    language, *rest = name.partition(".")[0].lower().replace("_", "-").split("-")
    if language != "zh":
        return "en" if language == "en" else None
    traditional = "hans" not in rest and not {"tw", "hk", "mo", "hant"}.isdisjoint(rest)
    return "zh-TW" if traditional else "zh-CN"


def locale_language() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return language_named(locale) or "en"
