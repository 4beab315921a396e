"""Alerts with no view open: a real agent, a real notification daemon and a real tmux."""

import pytest

from agent_board.board.store.sidecars import new_session
from agent_board.board.system.processes import describe
from agent_board.cli.wiring import sessions_for
from tests.support.harness.dunst import Dunst
from tests.support.harness.processes import family, is_alive
from tests.support.harness.steps import Fail, Hold, Say, Shell
from tests.support.harness.terminal import Terminal
from tests.support.sandbox import wait_until


@pytest.fixture
def dunst(home, processes, tmp_path_factory):
    return Dunst(home, tmp_path_factory.mktemp("d"))


def test_claudes_permission_is_one_alert_and_the_watcher_goes_when_claude_has(
    dunst, claude, watchers
):
    assert "Alerts are on" in claude.connect().stdout
    thinking = Hold(Shell("touch '<b>&'"))
    claude.model.play(thinking, Say("Done."))
    terminal = claude.tui()
    assert not watchers()
    terminal.send("Fix the date parser")
    thinking.wait()
    killed = watchers.one()
    killed.kill()
    wait_until(lambda: not is_alive(killed))
    thinking.release()

    ((title, body, urgency),) = wait_until(dunst.shown)
    assert (title, urgency) == ("project · claude needs you", "NORMAL")
    assert body.endswith("\nAllow Bash? touch '&lt;b&gt;&amp;'")
    watcher = watchers.one(other_than=killed)
    assert watcher not in family(terminal.process)
    terminal.tmux("kill-server")
    claude.sessions.clear()
    wait_until(lambda: not is_alive(terminal.process))
    assert is_alive(watcher)
    wait_until(lambda: not watchers(), seconds=120)
    assert len(dunst.shown()) == 1


def test_an_error_that_only_codexs_records_reveal_is_announced(dunst, codex, watchers):
    codex.connect()
    codex.model.play(Fail(message="The model has been retired"))
    codex.tui().send("Fix the date parser")
    ((title, body, _),) = wait_until(dunst.shown)
    assert title == "project · codex is stuck"
    assert "has been retired" in body


def test_doctor_tells_a_daemon_that_shows_its_test_from_none(dunst, home):
    assert "the desktop: sent" in home.run("doctor", "--alert", check=False).stdout
    assert wait_until(dunst.shown)[0][0] == "A test from agent-board"
    dunst.process.kill()
    dunst.process.wait()
    printed = home.run("doctor", "--alert", check=False).stdout
    assert "the desktop: FAILED" in printed
    assert "notify-send failed: " in printed


def test_only_the_front_pane_of_a_focused_terminal_is_typed_in(home, processes, tmp_path_factory):
    def typed_in(pid, seconds=600):
        session = {**new_session("claude", "one", 0), "process": describe(pid)}
        return sessions_for(home.paths).is_typed_in(session, seconds)

    folder = tmp_path_factory.mktemp("t")
    inner = Terminal(["cat"], folder / "s", home.project, home.env)
    inner.tmux("set-option", "-g", "focus-events", "on")
    behind = int(inner.tmux("new-window", "-dPF", "#{pane_pid}", "cat"))
    assert not typed_in(inner.pid)
    attach = ["-u", "TMUX", "tmux", "-S", inner.socket, "attach"]
    window = Terminal(attach, folder / "outer", home.project, home.env)
    wait_until(lambda: typed_in(inner.pid))
    assert not typed_in(behind)
    wait_until(lambda: not typed_in(inner.pid, seconds=1))
    window.keys("-l", "\x1b[O")  # what a terminal sends when it loses the focus
    wait_until(lambda: not typed_in(inner.pid))
