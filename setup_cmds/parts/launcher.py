"""The launcher, and the commands that name it in the agents' configs."""

import compileall
import importlib.util
import os
import re
import shlex
import sys
from collections.abc import Mapping
from functools import cache
from typing import Any

from agent_board import templates
from agent_board.board.store.installs import count_hooks
from agent_board.board.system.paths import Paths

_LIBRARIES = ("jiter", "psutil", "pydantic_core", "zeromcp", "apprise")
_HOOK_FLAGS = ("--codex-event", "--codex-report", "--agent-status")
_PACKAGE = os.path.dirname(templates.FOLDER)


def hook_command(paths: Paths, *arguments: str) -> str:
    """A shell command that does nothing once the launcher is gone.

    `exec` makes the agent the launcher's parent. Codex hashes this text, so it must not change.
    """
    launcher = shlex.quote(paths.launcher)
    return f"[ ! -x {launcher} ] || exec {launcher} {shlex.join(arguments)}"


def hook_arguments(command: object) -> tuple[str, ...]:
    """The arguments of a `hook_command`, whichever board wrote it; none for any other command."""
    return _arguments_in(command) if isinstance(command, str) else ()


@cache  # A plan asks about each handler many times, and shlex is slow.
def _arguments_in(command: str) -> tuple[str, ...]:
    try:
        words = shlex.split(command)
    except ValueError:
        return ()
    match words:
        case ["[", "!", "-x", launcher, "]", "||", "exec", again, flag, *rest]:
            if launcher == again and _is_launcher(launcher) and flag in _HOOK_FLAGS:
                return flag, *rest
    return ()


def server_entry(paths: Paths, agent: str) -> dict[str, Any]:
    return {"command": paths.launcher, "args": ["--mcp", "--agent", agent]}


def is_our_server(entry: Mapping[str, Any]) -> bool:
    """Whether it is a `server_entry`, whichever board wrote it."""
    match entry:
        case {"command": str(program), "args": ["--mcp", *_]}:
            return _is_launcher(program)
    return False


def has_our_entries(config: bytes) -> bool:
    """Whether a config that cannot be parsed seems to hold our hooks or our server."""
    return bool(count_hooks(config)) or (b"/launcher" in config and b"--mcp" in config)


def launcher_values(paths: Paths) -> dict[str, str]:
    specs = filter(None, map(importlib.util.find_spec, _LIBRARIES))
    folders = {os.path.dirname(os.path.dirname(str(spec.origin))) for spec in specs}
    return {
        "python": sys.executable,
        "libraries": repr(sorted(folders)),
        "package": repr([_PACKAGE]),
        "data": paths.data,
        "config": paths.config,
        "progress": paths.progress,
        "log": paths.launcher_log,
    }


def render_launcher(values: Mapping[str, str]) -> bytes:
    template = templates.read_template("launcher.sh")
    return re.sub(
        r"@([A-Z]+)@", lambda name: shlex.quote(values[name[1].lower()]), template
    ).encode()


def read_launcher(text: str) -> dict[str, str]:
    """The values in a rendered launcher."""
    try:
        words = shlex.split(text, comments=True)
    except ValueError:
        return {}
    return {name: value for name, _, value in (word.partition("=") for word in words)}


def compile_hooks() -> None:
    """uv installs no bytecode, and a hook that cannot save it would compile on every event."""
    for name in ("board", "hooks"):
        compileall.compile_dir(os.path.join(_PACKAGE, name), quiet=2)


def _is_launcher(program: str) -> bool:
    return program.endswith("/launcher")
