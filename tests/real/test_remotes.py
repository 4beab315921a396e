"""A second board behind a real sshd on loopback."""

import argparse
import asyncio
import getpass
import json
import os
import shlex
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from agent_board.cli.live_board import live_board
from tests.support.drive import Session
from tests.support.sandbox import PROGRAM, Home, need, wait_until

SSHD = shutil.which("sshd", path="/usr/sbin:/usr/bin")


class OtherMachine:
    """The host `box`. Its `agent-board` is where pipx puts it, and not on ssh's PATH."""

    def __init__(self, folder, home):
        self.home = Home(folder / "home")
        self.program = self.home.path / ".local/bin/agent-board"
        self.program.parent.mkdir(parents=True)
        self.program.symlink_to(PROGRAM)
        self._folder = folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        for key in ("host", "user"):
            make_key = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key]
            subprocess.run(make_key, env=home.env, check=True)
        self._configure_server()
        self._configure_client(home)

    def start(self):
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        self._server = subprocess.Popen([SSHD, "-D", "-f", self._folder / "sshd_config"], env={})
        wait_until(self._listens)

    def stop(self):
        self._server.terminate()
        self._server.wait()

    def answers_with(self, script):
        self.program.unlink()
        self.program.write_text(f"#!/bin/sh\n{script}\n")
        self.program.chmod(0o755)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0

    def _configure_server(self):
        folder, home = self._folder, self.home.path
        shell = f'env -i HOME={home} PATH=/usr/bin:/bin sh -c "$SSH_ORIGINAL_COMMAND"'
        settings = {
            "ListenAddress": f"127.0.0.1:{self._port}",
            "HostKey": folder / "host",
            "AuthorizedKeysFile": folder / "user.pub",
            "AuthenticationMethods": "publickey",
            "PidFile": "none",
            "StrictModes": "no",
            "UsePAM": "yes" if os.geteuid() == 0 else "no",  # Without PAM a locked root is refused.
            "PermitUserRC": "no",
            "SetEnv": f"HOME={home}",
            "ForceCommand": f"cd {home} && {shell}",
        }
        (folder / "sshd_config").write_text("".join(f"{k} {v}\n" for k, v in settings.items()))

    def _configure_client(self, home):
        folder = self._folder
        (folder / "known").write_text(f"box {(folder / 'host.pub').read_text()}")
        (folder / "config").write_text(
            f"HostName 127.0.0.1\nPort {self._port}\nUser {getpass.getuser()}\nHostKeyAlias box\n"
            f"IdentityFile {folder}/user\nIdentitiesOnly yes\nUserKnownHostsFile {folder}/known\n"
            "RemoteCommand tmux attach\n"
        )
        # ssh finds its config by the account's home, whatever HOME says.
        wrapper = folder / "bin/ssh"
        wrapper.parent.mkdir()
        wrapper.write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/config "$@"\n')
        wrapper.chmod(0o755)
        home.env["PATH"] = f"{wrapper.parent}:{home.env['PATH']}"


@pytest.fixture
def box(tmp_path, home):
    need(SSHD, "OpenSSH's server is not installed")
    machine = OtherMachine(tmp_path / "box", home)
    machine.start()
    Session(machine.home).prompt("Build the image").ask("docker push")
    Session(home).prompt("Work over here")
    yield machine
    machine.stop()


def test_the_text_board_shows_a_host_which_goes_unreachable_and_comes_back(home, box):
    text = home.run("--remote", "box").stdout
    assert "Work over here" in text
    assert "box:project" in text
    assert "Allow Bash? docker push" in text
    assert home.board("--remote", "box")["needs"] == []
    assert "docker push" not in home.run("--remote", "box", "--project", "other").stdout

    box.stop()
    text = home.run("--remote", "box").stdout
    assert "box is unreachable since 20" in text
    assert "Connection refused" in text
    (outage,) = Path(home.paths.data, "unreachable").iterdir()
    outage.write_text('{"version": 1, "since": 86400}')
    assert "unreachable since 1970-01-02 00:00" in home.run("--remote", "box").stdout

    box.start()
    assert "docker push" in home.run("--remote", "box").stdout
    assert not outage.exists()


def test_the_live_board_merges_a_host_read_only_as_it_comes_and_goes(home, box, monkeypatch):
    Path(home.paths.config).mkdir(parents=True)
    Path(home.paths.settings).write_text('remotes = ["box"]\ndesktop_alerts = false')
    monkeypatch.setenv("PATH", home.env["PATH"])

    async def watch():
        args = argparse.Namespace(lang="en", only_project=None, remote=None)
        async with asyncio.timeout(120), live_board(args, home.paths) as board:

            async def until(condition):
                async for state in board.changes():
                    assert [row["title"] for row in state["shelves"]["working"]] == [
                        "Work over here"
                    ]
                    if condition(state):
                        break
                return state

            (card,) = (await until(lambda state: state["needs"]))["needs"]
            assert (card["host"], card["reply"]["open"]) == ("box", False)
            box.stop()
            state = await until(lambda state: "unreachable" in str(state["notices"]))
            assert state["needs"] == []
            box.start()
            state = await until(lambda state: state["needs"])
            assert (state["needs"][0]["id"], state["notices"]) == (card["id"], [])

    asyncio.run(watch())


def test_a_slow_host_does_not_delay_the_local_board(home, box):
    gate = box.home.path / "gate"
    os.mkfifo(gate)
    box.answers_with(f'cat {gate}; exec {PROGRAM} "$@"')
    with subprocess.Popen(
        [PROGRAM, "--remote", "box"], env=home.env, stdout=subprocess.PIPE, text=True
    ) as board:
        assert any("Work over here" in line for line in board.stdout)
        gate.write_text("Welcome to box\n")
        assert "docker push" in board.stdout.read()


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo '{\"schemaVersion\": 2}'", "not a board"),
        ("yes", "not a board"),
        ('echo \'{"schemaVersion": 1, "error": "Disk gone"}\'; exit 1', "Disk gone"),
    ],
)
def test_an_answer_that_is_not_a_board_is_named(home, box, script, reason):
    box.answers_with(script)
    assert reason in home.run("--remote", "box").stdout


def test_a_hosts_text_is_cleaned_here_too(home, box):
    document = box.home.board()
    document["needs"][0]["text"] = "Plain\x1b[2J text"
    box.answers_with(f"printf %s {shlex.quote(json.dumps(document))}")
    assert "Plain text" in home.run("--remote", "box").stdout
