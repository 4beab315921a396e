"""`--watch`, `--keys` and `demo` as programs, under a real terminal."""

import subprocess
import tempfile
from contextlib import suppress

import pytest

from tests.support.board.live import Recorded, write_settings
from tests.support.harness.terminal import Terminal
from tests.support.sandbox import PROGRAM, wait_until


@pytest.fixture
def start(home, processes):
    """A failed test's report shows what was last on the screen."""
    started = []

    def run(*args, before=(), **env):
        """`before` are options for `env`, which starts the program."""
        started.append(
            Terminal([*before, PROGRAM, *args], f"{short}/tmux", home.project, home.env | env)
        )
        return started[-1]

    with tempfile.TemporaryDirectory(prefix="ab-") as short:  # A socket's path has to be short.
        yield run
        with suppress(subprocess.CalledProcessError):  # The test may have closed the terminal.
            print(*(terminal.screen().strip() for terminal in started))
        processes.end_all()


def shown(terminal, variable):
    return terminal.tmux("display-message", "-p", f"#{{{variable}}}").strip()


def test_a_request_puts_its_count_in_the_title_and_rings_the_bell(home, start):
    write_settings(home, "desktop_alerts = false")
    terminal = start("--watch")
    terminal.wait_for("The board is empty.")
    assert shown(terminal, "window_bell_flag") == "0"
    Recorded(home, "Deploy").ask("make deploy")
    wait_until(lambda: shown(terminal, "pane_title") == "(1) agent-board")
    wait_until(lambda: shown(terminal, "window_bell_flag") == "1")
    terminal.keys("q")
    assert terminal.exit_status() == 0
    assert "agent-board" not in shown(terminal, "pane_title")


def test_the_pages_server_rings_the_bell_of_its_terminal(home, start):
    write_settings(home, "desktop_alerts = false")
    terminal = start("--serve", "--no-open", "--port", "0")
    terminal.wait_for("The board is at")
    assert shown(terminal, "window_bell_flag") == "0"
    Recorded(home, "Deploy").ask("make deploy")
    wait_until(lambda: shown(terminal, "window_bell_flag") == "1")


def test_keys_typed_in_one_burst_all_go_to_the_reply(home, start):
    home.write_progress("## shop\n### Launch\n- [?] Which day?\n- [ ] Announce\n")
    terminal = start("--watch")
    terminal.wait_for("r reply")
    terminal.keys("r", "next friday, 1 pm", "Enter")
    terminal.wait_for("Ticked")
    assert "Which day? — next friday, 1 pm\n" in home.progress.read_text()


def test_p_brings_the_sessions_own_pane_to_the_front(home, start):
    terminal = start("--watch")
    window = terminal.tmux("new-window", "-d", "-P", "-F", "#{pane_pid} #{window_id}", "cat", "-")
    pid, agents_window = window.split()
    Recorded(home, "In a pane", pid=int(pid))
    terminal.wait_for("In a pane")
    assert shown(terminal, "window_id") != agents_window
    terminal.keys("p")
    wait_until(lambda: shown(terminal, "window_id") == agents_window)


@pytest.fixture
def closed(home):
    """A closed session, and the PATH of a stand-in for its agent that waits for a line."""
    Recorded(home, "Old work", agent="codex").stop().end()
    (program := home.path / "bin/codex").parent.mkdir()
    program.write_text('#!/bin/sh\necho "$* in ${PWD##*/}"; read -r line; exit 3\n')
    program.chmod(0o755)
    return f"{program.parent}:{home.env['PATH']}"


def test_outside_tmux_a_resumed_agent_has_the_terminal_until_it_exits(start, closed):
    terminal = start("--watch", before=["-u", "TMUX"], PATH=closed)
    terminal.wait_for("R resume")
    terminal.keys("R")
    terminal.wait_for("resume Old-work in project")
    terminal.keys("Enter")
    terminal.wait_for("It exited with status 3")


def test_an_archived_session_is_resumed_in_a_new_window(start, closed):
    terminal = start("--watch", PATH=closed)
    terminal.wait_for("R resume")
    terminal.keys("A")
    terminal.wait_for("Archived “")
    terminal.keys("/", "o", "l", "d", "Enter")
    terminal.wait_for("B bring back")
    terminal.keys("R")
    terminal.wait_for("resume Old-work in project")
    assert shown(terminal, "session_windows") == "2"


def test_the_demo_touches_nothing_of_the_users_and_leaves_nothing(home, start, tmp_path):
    Recorded(home, "Private work").ask("make private")
    write_settings(home, 'lang = "zh-TW"\nalert_urls = ["not a URL, so using it is an error"]')
    before, scratch = home.files(), tmp_path / "scratch"
    scratch.mkdir()
    terminal = start("demo", TMPDIR=str(scratch))
    terminal.wait_for("新增部分退款")
    assert "private" not in terminal.screen()
    terminal.press_until_gone("2", "附理由拒絕")  # A card that has just appeared takes no answer.
    terminal.wait_for("已拒絕")
    assert list(scratch.iterdir())
    terminal.tmux("kill-server")
    wait_until(lambda: not list(scratch.iterdir()))
    assert home.files() == before


def test_a_reply_that_was_never_sent_is_printed_at_the_exit(home, start):
    home.run("ask", "Which region?")
    terminal = start("--watch")
    terminal.wait_for("Which region?")
    terminal.keys("r")
    terminal.keys("Europe")
    terminal.wait_for("Europe")
    terminal.keys("C-c")
    assert terminal.exit_status() == 0
    assert "it was not sent:\nEurope" in terminal.screen()
