"""A live view inside tmux resumes a session in a new window."""

import os

from agent_board.board.language import Words
from agent_board.board.replies.resuming import Resuming
from agent_board.board.store.watchers import is_viewed
from agent_board.cli.wiring import sessions_for
from tests.support.drive import Session
from tests.support.harness.terminal import Terminal
from tests.support.installed import Installed
from tests.support.sandbox import PROGRAM, wait_until


def test_the_window_opens_in_the_sessions_folder(home, processes, tmp_path_factory, monkeypatch):
    (folder := home.path / "it's #{here};").mkdir()
    Session(home, "codex", "one", folder).prompt().stop().end()
    socket = tmp_path_factory.mktemp("t") / "s"
    terminal = Terminal(["sleep", "600"], socket, home.project, home.env)
    command = ["sh", "-c", 'echo "resumed in ${PWD##*/}"; sleep 600']
    resuming = Resuming(home.paths, sessions_for(home.paths), Words("en"), lambda *_: command)

    monkeypatch.delenv("TMUX", raising=False)
    assert resuming.in_new_window("codex.one")["command"].startswith("cd ")
    monkeypatch.setenv("TMUX", f"{socket},1,0")
    assert resuming.in_new_window("codex.one")["command"] == ""
    terminal.wait_for(f"resumed in {folder.name}")


def test_while_a_session_has_the_boards_terminal_the_watcher_alerts(
    home, desktop, watchers, tmp_path_factory, monkeypatch
):
    monkeypatch.setenv("PATH", os.defpath)  # For tmux.
    Installed(home, "codex")
    Session(home, "codex", "one").prompt().stop().end()
    (agent := desktop.folder / "codex").write_text("#!/bin/sh\necho Resumed here\nread line\n")
    agent.chmod(0o755)
    command = ["-u", "TMUX", PROGRAM, "--watch"]
    terminal = Terminal(command, tmp_path_factory.mktemp("t") / "s", home.project, home.env)
    terminal.wait_for("codex")
    wait_until(lambda: is_viewed(home.paths))
    terminal.keys("Down", "R")
    terminal.wait_for("Resumed here")
    watchers.one()
    terminal.keys("Enter")
    wait_until(lambda: is_viewed(home.paths) and not watchers())
