"""Logging in: what is said of a host that fails, and how often it is tried."""

import asyncio
import json
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from agent_board.board.live.machines import logins, remote
from agent_board.board.live.state import empty_state
from tests.support.board.far import HELLO, write_script
from tests.support.board.live import Recorded, board_on, titles, until, write_settings
from tests.support.sandbox import PROGRAM

OLD_RELEASE = "echo \"usage: agent-board\nagent-board: unknown argument '--stdio'\" >&2; exit 1"
NOT_A_BOARD = "its answer is not a board"


@pytest.mark.parametrize(
    ("script", "notice"),
    [
        (OLD_RELEASE, "Upgrade it on box."),
        ("echo '{\"protocol\":0}'", "Upgrade it on box."),
        ("echo '{\"protocol\":2}'", "Upgrade it on this machine."),
        ("echo 'agent-board: Disk gone' >&2", "Disk gone"),
        ("yes", NOT_A_BOARD),
        ("cat /dev/zero", NOT_A_BOARD),
        ("echo '{\"protocol\":1}\n[]'", NOT_A_BOARD),
        ('echo \'{"protocol":1}\n{"frame":{}}\'', NOT_A_BOARD),
        ('printf \'{"protocol":1}\n{"frame":\'', "the connection was closed"),
    ],
)
def test_a_host_that_gives_no_board_is_named_with_the_reason(far, script, notice):
    far.answers_with(script)
    printed = far.call().stdout.partition("== box ==")[2]
    assert notice in printed
    assert "Nothing needs you" not in printed


def test_a_slow_host_does_not_delay_the_local_board_and_may_greet(home, far):
    Recorded(home, "Near work")
    Recorded(far.home, "Far work")
    os.mkfifo(gate := far.home.path / "gate")
    far.answers_with(f'cat {gate}; exec {PROGRAM} "$@"')
    with subprocess.Popen(
        [PROGRAM, "--remote", "box"], env=home.env, stdout=subprocess.PIPE, text=True
    ) as board:
        assert any("Near work" in line for line in board.stdout)
        gate.write_text("Welcome to box\nand no line end")
        assert "Far work" in board.stdout.read()


@pytest.mark.anyio
async def test_a_host_that_falls_silent_is_given_up(home, far, monkeypatch):
    monkeypatch.setattr("agent_board.board.live.machines.connection.SILENCE_SECONDS", 0.2)
    far.says(HELLO, {"frame": empty_state()})
    far.follow()
    async with board_on(home) as board:
        await until(lambda: "no answer within" in str(board.state["notices"]))


@pytest.mark.anyio
async def test_what_a_host_said_before_this_machine_slept_is_not_current(home, far, monkeypatch):
    monkeypatch.setattr("agent_board.board.live.machines.connection.SILENCE_SECONDS", 3600)
    far.says(HELLO, {"frame": empty_state()})
    far.follow()
    async with board_on(home) as board:
        await until(lambda: not board.state["notices"])
        leaping = SimpleNamespace(time=lambda: time.time() + 8 * 3600)
        monkeypatch.setattr("agent_board.board.system.pipes.time", leaping)
        await until(lambda: "no answer within" in str(board.state["notices"]))


@pytest.mark.anyio
async def test_a_heartbeat_is_sent_back(home, far):
    heard = far.home.path / "heard"
    heard.touch()
    far.says(HELLO, {"frame": empty_state()}, {}, then=f"cat >{heard}")
    far.follow()
    async with board_on(home):
        assert await until(heard.read_text) == "{}\n"


def test_the_far_side_sends_an_unchanged_row_only_once(home):
    home.write_progress("## shop\n### First\n")
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, "--stdio"], env=home.env, **streams) as far:
        frames = (each["frame"] for each in map(json.loads, far.stdout) if "frame" in each)
        assert next(frames)["shelves"]["waiting"][0]["title"] == "First"
        Recorded(home, "Second")
        assert next(frames)["shelves"]["waiting"] == [0]


def test_the_far_side_gives_up_a_silent_line(home):
    hurried = (
        "from agent_board.board.live import wire; wire.HEARTBEAT_SECONDS = 0.1\n"
        "from agent_board.cli.main import main; raise SystemExit(main())"
    )
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(
        [sys.executable, "-c", hurried, "--stdio"], env=home.env, **streams
    ) as far:
        assert far.wait(60) == 0


def test_the_far_side_runs_no_half_call_and_nothing_for_an_agent(home):
    call = json.dumps({"id": 1, "action": "add", "arguments": {"project": "p", "title": "t"}})
    assert json.loads(home.run("--stdio", stdin=call).stdout.split("\n")[0]) == HELLO
    done = home.run("--stdio", stdin=f"{call}\n", env={"CLAUDECODE": "1"}, check=False)
    assert (done.returncode, done.stdout, "Only the person" in done.stderr) == (1, "", True)
    assert "takes only calls" in home.run("--stdio", stdin="hello\n", check=False).stderr
    assert not home.progress.exists()


@pytest.mark.parametrize(
    ("views", "reason", "most", "seconds"),
    [(1, "refused", 3, 30), (7, "refused", 5, 30), (1, "Permission denied (publickey).", 4, 600)],
)
def test_views_that_keep_failing_stay_under_a_firewalls_limit(
    home, monkeypatch, views, reason, most, seconds
):
    """On a clock that jumps to the next view's turn."""
    now, attempts = [1e9], []

    class Pause(float):
        def __await__(self):
            yield self

    async def at_once(work, *args):
        return work(*args)

    async def fail(*_):
        attempts.append(now[0])
        return reason

    clock = SimpleNamespace(time=lambda: now[0], monotonic=lambda: now[0])
    monkeypatch.setattr(logins, "time", clock)
    monkeypatch.setattr(logins, "is_shared", lambda _: False)
    monkeypatch.setattr(remote, "time", clock)
    monkeypatch.setattr(remote.Remote, "stay", fail)
    monkeypatch.setattr(asyncio, "sleep", Pause)
    monkeypatch.setattr(asyncio, "to_thread", at_once)
    due = {remote.Remote(home.paths, "box", "en", None).follow(print): now[0] for _ in range(views)}
    while len(attempts) < 30:
        view = min(due, key=due.get)
        now[0] = due[view]
        due[view] += view.send(None)
    busiest = max(sum(at <= each <= at + seconds for each in attempts) for at in attempts)
    assert busiest == most


def test_commands_wait_their_turn_unless_ssh_shares_a_connection(home, far):
    def waits():
        return [bool(logins.claim_login(home.paths, "box", 5)) for _ in range(6)]

    assert waits() == [False] * 5 + [True]
    with subprocess.Popen(
        [PROGRAM, "--remote", "box"],
        env=home.env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as command:
        assert b"seconds to log in to box again" in command.stderr.readline()
        command.terminate()
    assert far.logins == 0
    write_script(far.home.path.parent / "bin/ssh", '[ "$1" = -Ocheck ]')
    assert not any(waits())


@pytest.mark.anyio
async def test_a_malformed_host_in_the_settings_costs_only_a_notice(home, far):
    write_settings(home, 'remotes = ["build box", "-V"]\ndesktop_alerts = false')
    Recorded(home, "Near work")
    async with board_on(home) as board:
        await until(lambda: "".join(board.state["notices"]).count("is not an ssh host") == 2)
        assert titles(board, "working") == ["Near work"]
    assert far.logins == 0
