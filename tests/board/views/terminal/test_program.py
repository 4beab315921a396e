"""`--watch`, `--keys` and `demo`, as far as they need no tmux."""

import json
import os
import re
import subprocess
import termios
import urllib.request
from contextlib import suppress

import pytest

from agent_board.board.language import LANGUAGES, Words
from agent_board.board.views.terminal.actions import BoardScreen
from agent_board.board.views.terminal.keys import BY_ACTION
from agent_board.cli.commands.watch import CATALOGUES
from agent_board.cli.demo.board import demo_board
from agent_board.templates import read_template
from tests.support.board.watcher import watching
from tests.support.sandbox import PROGRAM


def test_watch_without_a_terminal_says_so(home):
    done = home.run("--watch", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "needs a terminal" in done.stderr


@pytest.mark.parametrize(("size", "is_redirected"), [((0, 0), False), ((40, 120), True)])
def test_watch_settles_in_a_terminal_whose_size_is_hard_to_tell(home, size, is_redirected):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, size)
    streams = {"stdin": theirs, "stdout": subprocess.DEVNULL if is_redirected else theirs}
    with subprocess.Popen([PROGRAM, "--watch"], env=home.env, stderr=theirs, **streams) as watch:
        os.close(theirs)
        drawn = b""
        try:
            while b"quit" not in drawn and len(drawn) < 1_000_000:
                drawn += os.read(ours, 65536)
            os.write(ours, b"q")
            with suppress(OSError):  # Linux's way to say that the other end has closed.
                while len(drawn) < 1_000_000 and (more := os.read(ours, 65536)):
                    drawn += more
            assert len(drawn) < 1_000_000
            assert watch.wait() == 0
        finally:
            watch.kill()
            os.close(ours)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_keys_prints_every_binding_without_loading_textual(home, lang):
    done = home.run("--keys", "--lang", lang, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "agent_board" in done.stderr
    assert "textual" not in done.stderr
    words = Words(lang, "terminal")
    for binding in BoardScreen.BINDINGS:
        action = binding.action.partition("(")[0]
        assert hasattr(BoardScreen, f"action_{action}")
        assert f"{BY_ACTION[action].shown:10}{words[f'key.{action}']}\n" in done.stdout


def test_the_demo_serves_its_page_on_a_free_port_and_cleans_up_when_ended(home, tmp_path):
    env = home.env | {"TMPDIR": str(tmp_path)}
    command = [PROGRAM, "demo", "--serve", "--no-open"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as demo:
        try:
            address = re.search(r"http://[\w.:]+", demo.stdout.readline())[0]
            with urllib.request.urlopen(address) as page:
                assert b"<html" in page.read()
            assert list(tmp_path.glob("demo-*"))
        finally:
            demo.terminate()
    assert not list(tmp_path.glob("demo-*"))
    assert list(home.files()) == ["project"]


@pytest.mark.anyio
@pytest.mark.parametrize("lang", LANGUAGES)
async def test_every_card_of_the_demo_can_be_answered_and_its_agent_carries_on(lang, monkeypatch):
    monkeypatch.setattr("agent_board.cli.demo.board._TURN_SECONDS", 0.1)
    words = Words(lang, "live", *CATALOGUES)
    with demo_board(words) as board:
        async with watching(board, size=(140, 40)) as person:
            assert (len(board.state["needs"]), board.state["notices"]) == (8, [])
            assert "$" not in json.dumps(board.state)
            await person.allow()
            answers = (["3"], ["1", "2", "enter"], ["r", "y", "enter"], None, None)
            for left, keys in zip(range(7, 0, -1), (*answers, ["r", "enter"], ["x"]), strict=True):
                await person.sees(f"{words['needs']} {left}")
                await person.sees_no(words["example.reply"])
                await person.press("tab", *(["enter"] if left == 2 else []), *(keys or ()))
                if not keys:
                    await person.allow()
            await person.sees(words["nothingNeedsYou"])
            await person.sees(json.loads(read_template(f"demo/{lang}.json"))["afterAnswer"][:6])
