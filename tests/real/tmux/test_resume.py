"""A live view inside tmux resumes a session in a new window."""

from agent_board.board.language import Words
from agent_board.board.replies.resuming import Resuming
from agent_board.cli.wiring import sessions_for
from tests.support.drive import Session
from tests.support.harness.terminal import Terminal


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
