"""Bringing a session's tmux pane to the front. A guess could have someone type in the wrong one."""

import os
import shlex
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from agent_board.board.core.errors import BoardError
from agent_board.board.core.shapes import Session
from agent_board.board.system import programs
from agent_board.board.system.processes import environment_of, is_alive, terminal_of

_PANES = "#{pane_tty} #{pane_id} #{session_attached} #{pane_title}"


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


def is_typed_in(session: Session, seconds: float) -> bool:
    """Whether a terminal with the focus shows its pane, and had a key within `seconds`."""
    process = session["process"]
    if not process or not is_alive(process):
        return False
    if not (server := _server((environment_of(process["pid"]) or {}).get("TMUX", ""))):
        return False
    try:
        listed = _tmux(
            server, "list-clients", "-F", "#{client_activity} #{client_flags} #{pane_tty}"
        )
    except BoardError:
        return False
    terminal = terminal_of(process["pid"])
    return any(
        tty == terminal and "focused" in flags.split(",") and time.time() - int(at) < seconds
        for at, flags, tty in (line.split(" ", 2) for line in listed.splitlines())
    )


def open_window(command: Sequence[str], folder: str) -> bool:
    """Run it in a new window of the tmux that this process is in. False outside tmux."""
    if not (server := _server(os.environ.get("TMUX", ""))):
        return False
    # tmux would read a format in a folder's name, and split its command at a final semicolon.
    script = programs.shell_line(command, folder)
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
        raise BoardError(f"tmux failed: {error}") from None
    if done.returncode:
        raise NoPaneError(f"tmux failed: {done.stderr.strip()}")
    return done.stdout
