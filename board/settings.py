"""The person's `config.toml`."""

from __future__ import annotations

from agent_board.board.errors import BoardError
from agent_board.board.files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KINDS: dict[str, tuple[type, str]] = {
    "progress_file": (str, "a path in quotes"),
    "lang": (str, '"en", "zh-TW" or "zh-CN"'),
    "replies": (bool, "true or false"),
    "alert_urls": (list, "a list of Apprise URLs in quotes"),
    "alert_text": (bool, "true or false"),
    "desktop_alerts": (bool, "true or false"),
    "remotes": (list, "a list of ssh hosts in quotes"),
    "callee_provider": (str, "the name of a Callee provider in quotes"),
    "callee_permissions": (str, '"allow" or "deny"'),
}


def read_settings(path: str) -> dict[str, Any]:
    text = read_text(path)
    if not text:
        return {}
    import tomllib

    try:
        settings = tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise BoardError(f"{path} is not valid TOML: {error}") from None
    for name, value in settings.items():
        if name not in _KINDS:
            raise BoardError(
                f"{path}: unknown setting {name}; the settings are {', '.join(_KINDS)}"
            )
        kind, expected = _KINDS[name]
        items = value if isinstance(value, list) else []
        if not isinstance(value, kind) or not all(isinstance(item, str) for item in items):
            raise BoardError(f"{path}: {name} must be {expected}")
    return settings


def replies_are_on(path: str) -> bool:
    return bool(read_settings(path).get("replies", True))
