"""Jumping to a session's tmux pane."""

import sys

import psutil
import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.store.sidecars import new_session
from agent_board.board.system.processes import describe
from agent_board.board.system.tmux import jump_to
from tests.support.harness.terminal import Terminal
from tests.support.sandbox import wait_until

SLEEP = ["sleep", "600"]


@pytest.fixture
def terminal(home, processes, tmp_path_factory, monkeypatch):
    """Two windows in one folder, with the second in front."""
    monkeypatch.delenv("TMUX", raising=False)
    opened = Terminal(SLEEP, tmp_path_factory.mktemp("t") / "s", home.project, home.env)
    opened.tmux("new-window", "-c", home.project, *SLEEP)
    return opened


def session_of(pid):
    wait_until(lambda: psutil.Process(pid).name() == "sleep")
    return {**new_session("claude", "one", 0), "process": describe(pid)}


def front(terminal):
    return int(terminal.tmux("display-message", "-p", "#{pane_pid}"))


def test_the_agents_own_pane_comes_to_the_front(terminal, home):
    attach = ["-u", "TMUX", "tmux", "-S", terminal.socket, "attach"]
    Terminal(attach, terminal.socket.with_name("outer"), home.project, home.env)
    wait_until(lambda: terminal.tmux("list-clients"))
    assert front(terminal) != terminal.pid
    jump_to(session_of(terminal.pid))
    assert front(terminal) == terminal.pid


def test_a_pane_that_no_terminal_shows_comes_with_the_command_to_attach(terminal):
    with pytest.raises(BoardError, match=f"tmux -S {terminal.socket} attach -t %0"):
        jump_to(session_of(terminal.pid))


def test_a_pane_that_opened_after_the_first_jump_is_found(terminal):
    for _ in range(2):
        pid = int(terminal.tmux("new-window", "-dPF", "#{pane_pid}", *SLEEP))
        with pytest.raises(BoardError, match="no terminal shows"):
            jump_to(session_of(pid))
        assert front(terminal) == pid


def test_there_is_no_jump_on_anything_but_an_exact_match(terminal, home):
    # Started from a pane, as an editor may be, but with a terminal of its own.
    own_terminal = [sys.executable, "-c", f"import pty; pty.spawn({SLEEP})"]
    pid = terminal.tmux("new-window", "-dPF", "#{pane_pid}", *own_terminal)
    nested = wait_until(
        lambda: [p for p in psutil.Process(int(pid)).children(True) if p.name() == "sleep"]
    )
    own, before = session_of(terminal.pid), front(terminal)
    for session in (
        session_of(nested[0].pid),
        {**own, "process": None, "cwd": str(home.project)},
        {**own, "process": {**own["process"], "started": "earlier"}},
        {**own, "endedAt": 1.0},
    ):
        with pytest.raises(BoardError, match="no tmux pane"):
            jump_to(session)
    assert front(terminal) == before
