"""Bringing a session's tmux pane to the front. A guess could have someone type in the wrong one."""

import os
import shlex
import time
from collections.abc import Sequence

from agent_board.board.core.errors import BoardError
from agent_board.board.core.shapes import Session
from agent_board.board.system import programs
from agent_board.board.system.processes import environment_of, is_alive, terminal_of

_NO_PANE = "no tmux pane is known to hold that session; use its resume command"


def jump_to(session: Session) -> None:
    """Only to the pane whose terminal is that of the agent's own process."""
    process = session["process"]
    if not process or session["endedAt"] or not is_alive(process):
        raise BoardError(_NO_PANE)
    server = _server((environment_of(process["pid"]) or {}).get("TMUX", ""))
    terminal = terminal_of(process["pid"])
    if not server or not terminal:
        raise BoardError(_NO_PANE)
    listed = _tmux(server, "list-panes", "-a", "-F", "#{pane_tty} #{pane_id} #{session_attached}")
    panes = [line.split()[1:] for line in listed.splitlines() if line.startswith(f"{terminal} ")]
    if not panes:
        raise BoardError(_NO_PANE)
    pane = panes[0][0]
    _tmux(server, "select-window", "-t", pane, ";", "select-pane", "-t", pane)
    if _server(os.environ.get("TMUX", "")) == server:
        _tmux(server, "switch-client", "-t", pane)
    elif all(attached == "0" for _, attached in panes):
        attach = shlex.join(["tmux", "-S", server, "attach", "-t", pane])
        raise BoardError(f"no terminal shows that pane; run {attach}")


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
        done = programs.run(["tmux", "-S", server, *args], 5)
    except (OSError, programs.TimedOutError) as error:
        raise BoardError(f"tmux failed: {error}") from None
    if done.returncode:
        raise BoardError(f"tmux failed: {done.stderr.strip()}")
    return done.stdout
