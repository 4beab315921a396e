"""A second board behind a real sshd on loopback."""

from pathlib import Path

import pytest

from tests.support.board.live import board_on, titles, until
from tests.support.drive import Session
from tests.support.harness.terminal import Terminal
from tests.support.sandbox import wait_until
from tests.support.sshd import SshMachine


@pytest.fixture
def box(tmp_path, home):
    with SshMachine(tmp_path / "box", home) as machine:
        Session(machine.home).prompt("Build the image").ask("docker push")
        Session(home).prompt("Work over here")
        yield machine


def test_the_text_board_shows_a_host_which_goes_unreachable_and_comes_back(home, box):
    text = box.call().stdout
    assert "Work over here" in text
    assert "box:project" in text
    assert "Allow Bash? docker push" in text
    assert home.board("--remote", "box")["needs"] == []
    assert "docker push" not in box.call("--project", "other").stdout

    box.stop()
    text = box.call().stdout
    assert "box is unreachable since 20" in text
    assert "Connection refused" in text
    (outage,) = Path(home.paths.data, "unreachable").iterdir()
    outage.write_text('{"version": 1, "since": 86400}')
    assert "unreachable since 1970-01-02 00:00" in box.call().stdout

    box.start()
    assert "docker push" in box.call().stdout
    assert not outage.exists()


@pytest.mark.anyio
async def test_the_live_board_follows_a_host_as_it_comes_and_goes(home, box, monkeypatch):
    box.follow()
    monkeypatch.setenv("PATH", home.env["PATH"])
    monkeypatch.setattr("agent_board.board.live.machines.remote.PAUSES", [0.5])
    monkeypatch.setattr("agent_board.board.live.machines.logins.WINDOW_SECONDS", 1)
    async with board_on(home) as board:
        (card,) = await until(lambda: board.state["needs"])
        assert (card["host"], card["place"]) == ("box", "box:project")
        box.stop()
        box.cut()
        await until(lambda: "unreachable" in str(board.state["notices"]))
        assert (board.state["needs"], titles(board, "working")) == ([], ["Work over here"])
        box.start()
        (again,) = await until(lambda: board.state["needs"])
        assert (again["id"], board.state["notices"], box.logins) == (card["id"], [], 2)
    await until(lambda: not box.servers())


def test_commands_go_through_the_persons_master_connection_and_never_wait(home, box):
    with box.persons_master() as master:
        for _ in range(6):
            done = home.call("--remote", "box", "sessions")
            assert ("Build the image" in done.stdout, done.stderr) == (True, "")
        assert (box.logins, master.poll()) == (1, None)


def test_a_jump_brings_the_pane_to_the_front_there(home, box, processes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("t")
    tmux = Terminal(["cat"], folder / "s", box.home.project, box.home.env)
    tmux.tmux("new-window", "cat")
    attach = ["-u", "TMUX", "tmux", "-S", tmux.socket, "attach"]
    Terminal(attach, folder / "outer", home.project, home.env)
    wait_until(lambda: tmux.tmux("list-clients"))
    Session(box.home, session_id="two", env={"CLAUDE_PID": str(tmux.pid)}).prompt("In a pane")
    box.call("jump", "In a pane")
    assert int(tmux.tmux("display-message", "-p", "#{pane_pid}")) == tmux.pid
