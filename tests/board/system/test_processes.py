"""Knowing a machine and a process again, whatever has happened to names and clocks."""

import json
import os
import pty
import shutil
import subprocess
import sys

import psutil
import pytest

from agent_board.board.system import linux, macos
from agent_board.board.system.processes import (
    command_line,
    describe,
    environment_of,
    holders_of,
    host_name,
    is_alive,
    is_this_machine,
    parent_of,
    reads_terminal,
    this_machine,
)
from tests.support import macos_kernel
from tests.support.drive import Session
from tests.support.sandbox import need, wait_until

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="stands in for parts of Linux")
NAP = (sys.executable, "-c", "print(flush=True); import time; time.sleep(600)")


@pytest.fixture
def start(processes):
    def started(*command, **options):
        child = subprocess.Popen(command or NAP, stdout=subprocess.PIPE, **options)
        with child.stdout:
            child.stdout.readline()
        return child

    return started


@pytest.fixture
def change(monkeypatch):
    """Changes what the machine says of itself."""

    def apply(name=None, machine_id=None, boot=None, **namespaces):
        if name:
            uname = os.uname_result(("", name, "", "", ""))
            monkeypatch.setattr(os, "uname", lambda: uname)
        if machine_id:
            read = linux._read
            monkeypatch.setattr(
                linux, "_read", lambda path: machine_id if "machine-id" in path else read(path)
            )
            monkeypatch.setattr(macos_kernel.Libc, "uuid", machine_id)
        if boot:
            monkeypatch.setattr(linux, "boot", lambda: boot)
        namespace = linux.namespace
        monkeypatch.setattr(linux, "namespace", lambda kind: namespaces.get(kind, namespace(kind)))

    return apply


def test_a_process_lives_until_it_is_killed_though_nobody_has_reaped_it(system, start):
    child = start()
    process = describe(child.pid)
    assert (is_alive(process), parent_of(child.pid)) == (True, os.getpid())
    assert command_line(child.pid)[1:] == list(NAP[1:])
    assert is_alive({**process, "started": "1"}) is False
    child.kill()
    wait_until(lambda: is_alive(process) is False)
    child.wait()
    assert (is_alive(process), parent_of(child.pid), command_line(child.pid)) == (False, 0, [])


def test_a_new_host_name_changes_nothing(system, start, change):
    child = start()
    machine, process = this_machine(), describe(child.pid)
    change(name="cafe-wifi-17")
    assert (is_this_machine(machine), is_alive(process)) == (True, True)
    child.kill()
    child.wait()
    assert is_alive(process) is False


def test_a_clock_correction_that_shifts_psutils_start_times_changes_nothing(system, monkeypatch):
    process, created = describe(os.getpid()), psutil.Process.create_time
    monkeypatch.setattr(psutil.Process, "create_time", lambda self: created(self) + 2)
    assert is_alive(process)


@on_linux
def test_another_machine_of_the_same_name_is_not_taken_for_this_one(system, change):
    machine, process = this_machine(), describe(os.getpid())
    change(machine_id=b"another machine!", boot="its-own")
    assert this_machine() != machine
    assert (is_this_machine(machine), is_alive(process)) == (False, None)


@on_linux
@pytest.mark.parametrize(
    ("changes", "is_here", "alive"),
    [
        pytest.param({"boot": "next"}, True, False, id="rebooted, and the pid is in use again"),
        pytest.param({"boot": "next", "pid": "pid:[1]"}, True, False, id="a sandbox's, rebooted"),
        pytest.param({"boot": "next", "name": "twin"}, False, None, id="made from one image"),
        pytest.param({"pid": "pid:[1]", "uts": "uts:[2]"}, True, None, id="a sandbox"),
        pytest.param({"pid": "pid:[1]", "uts": "uts:[2]", "name": "box"}, False, None, id="docker"),
    ],
)
def test_linux_tells_boots_clones_and_containers_apart(change, changes, is_here, alive):
    machine, process = this_machine(), describe(os.getpid())
    change(**changes)
    assert (is_this_machine(machine), is_alive(process)) == (is_here, alive)


@on_linux
def test_a_mac_that_refuses_to_answer_has_not_said_that_the_process_is_dead(monkeypatch):
    monkeypatch.setattr("agent_board.board.system.processes._system", macos)
    macos_kernel.plug_in(monkeypatch.setattr)
    process = describe(os.getpid())
    monkeypatch.setattr(macos_kernel.Libc, "sysctl", lambda *arguments: -1)
    assert is_alive(process) is None


def test_what_the_last_release_stored_is_understood(system):
    process = describe(os.getpid())
    if sys.platform != "linux":
        process["started"] = str(psutil.Process().create_time())
    namespace = f" {os.readlink('/proc/self/ns/pid')}" if system == "linux" else ""
    assert (is_this_machine(host_name()), is_this_machine("elsewhere")) == (True, False)
    assert is_alive({**process, "space": host_name() + namespace}) is True
    assert is_alive({**process, "space": host_name() + namespace, "started": "1"}) is False
    assert is_alive({**process, "space": "elsewhere" + namespace}) is None


def test_a_pipe_is_no_terminal_although_the_process_was_started_from_one(system, start):
    need(shutil.which("lsof") or system == "linux", "lsof is not installed")
    window, terminal = pty.openpty()
    take_terminal = f"import os; os.login_tty(os.dup({terminal})); os.dup2(out, 1); "
    piped = f"import os; out = os.dup(1); {take_terminal} os.dup2(os.pipe()[0], 0); {NAP[2]}"
    behind_pipe = start(*NAP[:2], piped, pass_fds=[terminal])
    at_terminal = start(stdin=terminal)
    os.close(terminal)
    assert (reads_terminal(at_terminal.pid), reads_terminal(behind_pipe.pid)) == (True, False)
    os.close(window)
    wait_until(lambda: not reads_terminal(at_terminal.pid))


def test_the_environment_is_none_where_it_cannot_be_read(start):
    child = start(env={"HOME": "/nowhere", "MARK": "a=b"})
    assert environment_of(child.pid)["MARK"] == "a=b"
    child.kill()
    child.wait()
    assert environment_of(child.pid) is None


def test_open_files_are_found_by_their_program_and_suffix(start, tmp_path):
    path = tmp_path.resolve() / "rollout.held"
    with path.open("w") as file:
        child = start(stdin=file)
    program = psutil.Process(child.pid).name()[:4]
    assert holders_of(program, ".held") == {str(path): child.pid}
    assert holders_of(program, ".other") == holders_of("no-such-program", ".held") == {}


def test_hooks_and_commands_run_the_code_of_the_system_under_test(system, host, home):
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "two", "prompt": "Fix it"}
    home.run("--agent-status", "--agent", "claude", stdin=payload, env=host.env)
    for name in ("one", "two"):
        stored = json.loads(Session(home, session_id=name).sidecar.read_text())["process"]
        assert stored == describe(os.getpid())
        assert ("pid:" in stored["space"]) == (system == "linux")
