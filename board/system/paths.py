"""Where every file lives. Paths are plain strings: importing pathlib would slow each hook."""

import os

from agent_board.board.core.digest import digest

SETTINGS_NAME = "config.toml"
_APP = "agent-board"


class Paths:
    def __init__(self, data: str, config: str, progress: str, index: str = "") -> None:
        self.data = data
        self.config = config
        self.progress = progress
        self.index = index  # only for a board that must not have the user's

        self.stem = progress.removesuffix(".md")
        self.sessions = f"{self.stem}-sessions"
        self.requests = f"{self.stem}-requests"
        self.inbox = f"{self.stem}-inbox"
        self.unpublished = f"{self.sessions}/unpublished"
        self.unfinished = f"{self.sessions}/unfinished"
        self.sequel = f"{self.sessions}/sequel"
        self.sightings = f"{self.sessions}/sightings"
        self.hand_kept_names = f"{self.sessions}/hand-kept"
        self.changes = f"{self.sessions}/changes"
        self.marks = f"{self.stem}-marks.json"
        self.alerts = f"{self.stem}-alerts.json"
        self.board_lock = f"{self.sessions}/board.lock"
        # The Seatbelt profiles that set this variable allow writes under `~/.cache`, by that name.
        self.is_sandboxed = os.environ.get("SANDBOX") == "sandbox-exec"
        self.left = os.path.expanduser(f"~/.cache/{_APP}/sandboxed-{digest(progress)}")

        self.settings = f"{config}/{SETTINGS_NAME}"
        self.launcher = f"{data}/launcher"
        self.watcher_lock = f"{data}/watcher.lock"
        self.ignored = f"{data}/ignored.json"
        self.views = f"{data}/views"
        self.install_record = f"{data}/setup.json"
        self.hook_log = f"{data}/hook-failures.log"
        self.launcher_log = f"{data}/launcher-failure.log"
        self.adapter_log = f"{data}/adapter-faults.log"

    def month_file(self, kind: str, date: str) -> str:
        """`kind` is journal, archive or removed."""
        return f"{self.stem}-{kind}-{date[:7]}.md"


def own_folders() -> tuple[str, str]:
    """The data and config folders. They are XDG's on every system: see docs/files.md."""
    return _folder("XDG_DATA_HOME", "~/.local/share"), _folder("XDG_CONFIG_HOME", "~/.config")


def _folder(variable: str, default: str) -> str:
    if home := os.environ.get("AGENT_BOARD_HOME"):
        return absolute(home)
    base = os.environ.get(variable, "")
    return absolute(f"{base if os.path.isabs(base) else default}/{_APP}")


def absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))
