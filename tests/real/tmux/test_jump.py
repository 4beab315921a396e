"""Jumping to a session's tmux pane."""

import re
import sys

import psutil
import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.store.sidecars import new_session, read_sessions
from agent_board.board.system.processes import describe
from agent_board.cli.wiring import sessions_for
from tests.support.drive import Session
from tests.support.harness.agents.codex import Codex
from tests.support.harness.agents.opencode import OpenCode2
from tests.support.harness.terminal import Terminal
from tests.support.sandbox import CHECKOUT, PROGRAM, wait_until

SLEEP = ["sleep", "600"]


@pytest.fixture
def terminal(home, processes, tmp_path_factory, monkeypatch):
    """Two windows in one folder, with the second in front."""
    monkeypatch.delenv("TMUX", raising=False)
    opened = Terminal(SLEEP, tmp_path_factory.mktemp("t") / "s", home.project, home.env)
    opened.tmux("new-window", "-c", home.project, *SLEEP)
    return opened


@pytest.fixture
def jump_to(home):
    return sessions_for(home.paths).jump_to


def attach(terminal, home):
    """The terminal in which a person sees that tmux."""
    command = ["-u", "TMUX", "tmux", "-S", terminal.socket, "attach"]
    outer = Terminal(command, terminal.socket.with_name("outer"), home.project, home.env)
    wait_until(lambda: terminal.tmux("list-clients"))
    return outer


def session_of(pid):
    wait_until(lambda: psutil.Process(pid).name() == "sleep")
    return {**new_session("claude", "one", 0), "process": describe(pid)}


def front(terminal):
    return int(terminal.tmux("display-message", "-p", "#{pane_pid}"))


def test_the_agents_own_pane_comes_to_the_front(terminal, home, jump_to):
    attach(terminal, home)
    assert front(terminal) != terminal.pid
    jump_to(session_of(terminal.pid))
    assert front(terminal) == terminal.pid


def test_a_pane_that_no_terminal_shows_comes_with_the_command_to_attach(terminal, jump_to):
    with pytest.raises(BoardError, match=f"tmux -S {terminal.socket} attach -t %0"):
        jump_to(session_of(terminal.pid))


def test_a_pane_that_opened_after_the_first_jump_is_found(terminal, jump_to):
    for _ in range(2):
        pid = int(terminal.tmux("new-window", "-dPF", "#{pane_pid}", *SLEEP))
        with pytest.raises(BoardError, match="no terminal shows"):
            jump_to(session_of(pid))
        assert front(terminal) == pid


def test_there_is_no_jump_on_anything_but_an_exact_match(terminal, home, jump_to):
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


def test_a_pane_in_another_tmux_session_is_shown_from_outside_tmux(terminal, home, jump_to):
    attach(terminal, home)
    pid = int(terminal.tmux("new-session", "-dPF", "#{pane_pid}", "-s", "other", *SLEEP))
    jump_to(session_of(pid))
    assert terminal.tmux("list-clients", "-F", "#{client_session}") == "other\n"


def test_the_documented_key_goes_to_the_oldest_card_and_the_popup_shows_it(terminal, home):
    manual = (CHECKOUT / "docs/directing.md").read_text()
    (home.path / "tmux.conf").write_text(re.search(r"```tmux\n(.*?)```", manual, re.DOTALL)[1])
    terminal.tmux("source-file", home.path / "tmux.conf")
    for scope in (["-g"], []):
        terminal.tmux("set-environment", *scope, "PATH", f"{PROGRAM.parent}:{home.env['PATH']}")
    for option in ("display-time", "assume-paste-time"):
        terminal.tmux("set-option", "-g", option, "0")
    outer = attach(terminal, home)
    outer.keys("C-b", "a")
    outer.wait_for("No open session has a card")

    outside, newer = terminal.tmux("display-message", "-p", "#{pid}").strip(), front(terminal)
    for name, pid in (("outside", outside), ("older", terminal.pid), ("newer", newer)):
        Session(home, session_id=name, env={"CLAUDE_PID": str(pid)}).prompt().ask(f"make {name}")
    outer.keys("C-b", "a")
    wait_until(lambda: front(terminal) == terminal.pid)
    outer.wait_for("but no known tmux pane: 1")
    outer.keys("C-b", "A")
    outer.wait_for("make older")
    outer.keys("q")
    outer.wait_until_gone("make older")


@pytest.mark.parametrize("driver", [Codex, OpenCode2])
def test_a_shared_servers_session_is_found_only_while_that_is_certain(driver, drive, home):
    def prompted(text):
        terminals.append(terminal := agent.tui())
        terminal.send(text)
        terminal.wait_for("Nothing more to do.")
        wait_until(lambda: "Scripted session" in title(terminal))
        agent.wait_until_shown(home.project)
        found = wait_until(lambda: [s for s in read_sessions(home.paths)[0] if s["prompt"] == text])
        return terminal, found[0]["id"]

    def title(terminal):
        return terminal.tmux("display-message", "-p", "#{pane_title}")

    def goes_to(session):
        """Nobody is attached, so a jump ends with the command for that."""
        said = home.call("jump", session, check=False).stderr
        return [each for each in terminals if f"-S {each.socket} attach" in said]

    agent, terminals = drive(driver), []
    agent.daemon = True
    agent.connect()
    first, basket = prompted("Build the basket")
    assert goes_to(basket) == [first]
    second, checkout = prompted("Build the checkout")
    wait_until(lambda: goes_to(basket) == goes_to(checkout) == [])  # They have the same name.

    agent.rename(second, checkout, "用 | A name that is too long to fit in the title of a terminal")
    wait_until(lambda: "too long" in title(second))
    assert (goes_to(basket), goes_to(checkout)) == ([first], [second])
    first.send("/new")
    wait_until(lambda: "Scripted session" not in title(first))
    assert goes_to(basket) == []
