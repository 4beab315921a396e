"""Starting `--serve`, on a port that may be taken."""

import json
import os
import pty
import subprocess

from tests.support.page.serving import stranger
from tests.support.sandbox import PROGRAM


def test_a_terminal_is_shown_the_whole_link(home, server):
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "--serve"], env=home.env, stdout=theirs, check=True, timeout=60)
    assert server.link in os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)


def test_a_second_serve_opens_the_first(home, opened, serve):
    first = serve("--serve", "--port", 0, "--no-open")
    assert f"already at {first.address}" in home.run("--serve").stdout
    assert opened() == [first.opener.as_uri()]


def test_another_board_on_the_port_is_not_taken_for_this_one(home, server):
    second = home.run("--serve", "--port", server.port, "--progress-file", "other.md", check=False)
    assert second.returncode == 1
    assert f"Port {server.port} is taken" in second.stderr


def test_a_stranger_on_the_last_port_is_neither_opened_nor_told_the_key(home, serve, opened):
    first, heard = serve("--serve", "--port", 0, "--no-open"), []
    first.stop()
    with stranger(first.port, heard):
        refused = home.run("--serve", "--port", first.port, check=False)
        assert (refused.returncode, opened()) == (1, [])
        assert "--port N" in refused.stderr
        second = serve("--serve", "--no-open")
    assert f"Port {first.port} is taken" in second.printed
    assert second.port != first.port
    assert second.key != first.key
    assert [list(json.loads(message)) for message in heard] == [["challenge"]] * 2
