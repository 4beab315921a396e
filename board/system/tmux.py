"""Bringing a session's tmux pane to the front. A guess could have someone type in the wrong one."""

import os
import shlex
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.core.shell import shell_line
from agent_board.board.system import programs
from agent_board.board.system.processes import environment_of, terminal_of

_PANES = "#{pane_tty} #{pane_id} #{session_attached} #{pane_title}"
_CLIENTS = "#{client_activity} #{client_flags} #{pane_id}"


class NoPaneError(BoardError):
    pass


def jump_to(pids: Iterable[int], is_title: Callable[[str], bool]) -> None:
    """Only to a pane whose terminal is that of one of the processes, and that has such a title."""
    found = [each[:3] for each in _panes(pids) if is_title(each[3])]
    if not found:
        raise NoPaneError("no tmux pane is known for certain to show that session")
    is_shown, server, pane = max(found)
    _tmux(server, "select-window", "-t", pane, ";", "select-pane", "-t", pane)
    if not _tmux(server, "list-clients"):
        attach = shlex.join(["tmux", "-S", server, "attach", "-t", pane])
        raise BoardError(f"no terminal shows that pane; run {attach}")
    if not is_shown or _server(os.environ.get("TMUX", "")) == server:
        _tmux(server, "switch-client", "-t", pane)


def _panes(pids: Iterable[int]) -> Iterator[tuple[bool, str, str, str]]:
    """For each: whether a client is attached to its tmux session, its server, id and title."""
    for pid in pids:
        server, terminal = _server((environment_of(pid) or {}).get("TMUX", "")), terminal_of(pid)
        listed = ""
        if server and terminal:
            with suppress(NoPaneError):  # The process has outlived that server.
                listed = _tmux(server, "list-panes", "-a", "-F", _PANES)
        for line in listed.split("\n"):
            if line.startswith(f"{terminal} "):
                _, pane, attached, title = line.split(" ", 3)
                yield attached != "0", server, pane, title


def is_typed_in(pids: Iterable[int], is_title: Callable[[str], bool], seconds: float) -> bool:
    """Whether a terminal with the focus shows such a pane, and had a key within `seconds`."""
    return any(
        shown == pane and "focused" in flags.split(",") and time.time() - int(at) < seconds
        for is_attached, server, pane, title in _panes(pids)
        if is_attached and is_title(title)
        for line in _tmux(server, "list-clients", "-F", _CLIENTS).splitlines()
        for at, flags, shown in [line.split(" ")]
    )


def open_window(command: Sequence[str], folder: str) -> bool:
    """Run it in a new window of the tmux that this process is in. False outside tmux."""
    if not (server := _server(os.environ.get("TMUX", ""))):
        return False
    # tmux would read a format in a folder's name, and split its command at a final semicolon.
    script = shell_line(command, folder)
    _tmux(server, "new-window", "-n", os.path.basename(command[0]), "sh", "-c", script)
    return True


def _server(variable: str) -> str:
    """$TMUX is the server's socket, its pid and a session number."""
    return variable.rsplit(",", 2)[0]


def _tmux(server: str, *args: str) -> str:
    try:
        # Without -u, a title's letters depend on the locale.
        done = programs.run(["tmux", "-u", "-S", server, *args], 5)
    except (OSError, programs.TimedOutError) as error:
        raise BoardError(f"tmux failed: {reason_of(error)}") from None
    if done.returncode:
        raise NoPaneError(f"tmux failed: {done.stderr.strip()}")
    return done.stdout
