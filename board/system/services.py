"""The user's own service manager: systemd, or launchd on macOS."""

import os
import plistlib
import re
import shlex
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.system.files import make_folder
from agent_board.board.system.programs import TimedOutError, run

_NAME = "agent-board"
_SECONDS = 60

# Without KillMode, a restart would also end a tmux server or an agent that the page has reopened.
_UNIT = """\
# Written by `agent-board setup service`. For changes, use `systemctl --user edit agent-board`.
[Unit]
Description=agent-board's page
StartLimitIntervalSec=0

[Service]
ExecStart={command}
{variables}
Restart=always
RestartSec=10
KillMode=process

[Install]
WantedBy=default.target
"""


class Systemd:
    after_logout = "It runs while you are logged in, or always after `loginctl enable-linger`."
    show_log = f"journalctl --user --unit {_NAME}"

    def __init__(self, config_home: str) -> None:
        self.file = Path(config_home, "systemd/user", f"{_NAME}.service")

    def definition(self, command: Sequence[str], env: Mapping[str, str]) -> bytes:
        program, *arguments = command
        # The colon keeps systemd from reading a `$` as a variable.
        words = " ".join(map(_quoted, [f":{program}", *arguments]))
        variables = (f"Environment={_quoted(f'{name}={value}')}" for name, value in env.items())
        return os.fsencode(_UNIT.format(command=words, variables="\n".join(variables)))

    def start(self) -> None:
        _ask("systemctl", "--user", "daemon-reload")
        # By its path, since the manager's XDG_CONFIG_HOME need not be this shell's.
        _ask("systemctl", "--user", "enable", str(self.file))
        _ask("systemctl", "--user", "restart", self.file.name)

    def stop(self) -> None:
        try:
            _ask("systemctl", "--user", "stop", self.file.name)
        finally:
            _ask("systemctl", "--user", "disable", self.file.name)
            with suppress(OSError):
                self.file.with_name("default.target.wants").rmdir()  # if `enable` made it for us


class Launchd:
    after_logout = "It runs while you are logged in."

    def __init__(self) -> None:
        self.file = Path.home() / f"Library/LaunchAgents/{_NAME}.plist"
        self._log = platformdirs.user_log_path(_NAME) / "service.log"
        self.show_log = f"tail {shlex.quote(str(self._log))}"
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{_NAME}"

    def definition(self, command: Sequence[str], env: Mapping[str, str]) -> bytes:
        job = {
            "Label": _NAME,
            "ProgramArguments": list(command),
            "EnvironmentVariables": dict(env),
            "KeepAlive": True,
            "AbandonProcessGroup": True,
            "ProcessType": "Interactive",  # Otherwise launchd throttles it.
            "StandardErrorPath": str(self._log),
        }
        return plistlib.dumps(job)

    def start(self) -> None:
        make_folder(str(self._log.parent))
        self.stop()  # A job that is loaded keeps its old definition.
        _ask("launchctl", "enable", self._target)
        _ask("launchctl", "bootstrap", self._domain, str(self.file))

    def stop(self) -> None:
        if self._is_loaded():
            _ask("launchctl", "bootout", self._target)
        deadline = time.monotonic() + _SECONDS
        while self._is_loaded() and time.monotonic() < deadline:  # `bootout` does not wait.
            time.sleep(0.1)

    def _is_loaded(self) -> bool:
        with suppress(BoardError):
            _ask("launchctl", "print", self._target)
            return True
        return False


def service_manager(config_home: str) -> Systemd | Launchd:
    return Launchd() if _is_macos() else Systemd(config_home)


def _is_macos() -> bool:
    return sys.platform == "darwin"


def _quoted(word: str) -> str:
    """One word of a unit file."""
    escaped = re.sub(r'[\x00-\x1f\x7f"\\]', lambda found: f"\\x{ord(found[0]):02x}", word)
    return f'"{escaped.replace("%", "%%")}"'


def _ask(*command: str) -> None:
    try:
        done = run(command, _SECONDS, one_stream=True)
    except (OSError, TimedOutError) as error:
        raise BoardError(f"cannot run {command[0]}: {reason_of(error)}") from None
    if done.returncode:
        said = " ".join(done.stdout.split()) or f"exit status {done.returncode}"
        raise BoardError(f"`{shlex.join(command)}` failed: {said}")
