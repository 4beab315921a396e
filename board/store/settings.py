"""The person's `config.toml`."""

from __future__ import annotations

import os

from agent_board.board.core.errors import BoardError
from agent_board.board.system.files import read_text
from agent_board.board.system.paths import SETTINGS_NAME, Paths, absolute, own_folders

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
    "page_url": (str, 'an HTTPS address with no path, such as "https://board.example.com"'),
    "watcher": (bool, "true or false"),
    "ignore": (list, "a list of folders in quotes"),
    "remotes": (list, "a list of ssh hosts in quotes"),
    "lifecycle": (bool, "true or false"),
    "callee_provider": (str, "the name of a Callee provider in quotes"),
    "callee_model": (str, "the name of a model in quotes"),
    "callee_permissions": (str, '"allow" or "deny"'),
}


def read_settings(path: str) -> dict[str, Any]:
    return {name: _checked(path, name, value) for name, value in _parsed(path).items()}


def usable_settings(path: str) -> tuple[dict[str, Any], str]:
    """Those that are right, and the first mistake or "". A file that is no TOML still raises."""
    settings, mistake = {}, ""
    for name, value in _parsed(path).items():
        try:
            settings[name] = _checked(path, name, value)
        except BoardError as error:
            mistake = mistake or str(error)
    return settings, mistake


def _parsed(path: str) -> dict[str, Any]:
    text = read_text(path)
    if not text:
        return {}
    import tomllib

    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise BoardError(f"{path} is not valid TOML: {error}") from None


def _checked(path: str, name: str, value: Any) -> Any:
    if name not in _KINDS:
        raise BoardError(f"{path}: unknown setting {name}; the settings are {', '.join(_KINDS)}")
    kind, expected = _KINDS[name]
    items = value if isinstance(value, list) else []
    if isinstance(value, kind) and all(isinstance(item, str) for item in items):
        if name != "page_url":
            return value
        from agent_board.board.core.page_links import https_origin

        if origin := https_origin(str(value)):
            return origin
    raise BoardError(f"{path}: {name} must be {expected}")


def replies_are_on(path: str) -> bool:
    return bool(read_settings(path).get("replies", True))


def lifecycle_is_on(path: str) -> bool:
    """Hooks and the MCP server ask too, so a mistake in the file must not fail them."""
    try:
        return "lifecycle" not in read_text(path) or usable_settings(path)[0].get("lifecycle", True)
    except (BoardError, OSError):
        return True


def locate(progress_file: str | None = None) -> Paths:
    """The board that a command means: by its flag, the environment, the settings or default."""
    data, config = own_folders()
    progress = progress_file or os.environ.get("AGENT_BOARD_FILE")
    if not progress:
        chosen = read_settings(f"{config}/{SETTINGS_NAME}").get("progress_file")
        progress = os.path.join(config, os.path.expanduser(chosen)) if chosen else None
    return Paths(data, config, absolute(progress or f"{data}/progress.md"))
