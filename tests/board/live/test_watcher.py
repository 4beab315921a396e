"""The watcher as a process: started by the installed hooks, with a stand-in for the notifier."""

import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from agent_board.board.store.announcements import Announcements
from agent_board.board.store.watchers import is_viewed
from tests.support.alerts import DESERTED_BUS
from tests.support.board.live import Recorded, write_settings
from tests.support.harness.processes import family, is_alive
from tests.support.installed import Installed
from tests.support.sandbox import wait_until

TOOL = {"tool_name": "Bash", "tool_input": {"command": "make deploy"}}


@pytest.fixture
def hooks(home, desktop, watchers):
    return Installed(home, "codex")


def event(home, name="UserPromptSubmit", session="one", **fields):
    origin = {"session_id": session, "cwd": str(home.project), "prompt": "Deploy the shop"}
    return {"hook_event_name": name, **origin, **fields}


def has_started(home):
    """A hook takes the lock for the watcher before it exits."""
    return os.path.exists(home.paths.watcher_lock)


def has_failed(home):
    return "desktop" in Announcements(home.paths).failures(time.time())


def state(home):
    return json.loads(home.run("doctor", "--json", check=False).stdout)["alerts"]["watcher"]


def test_twenty_sessions_at_once_make_one_watcher_and_one_alert(home, hooks, watchers, desktop):
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(hooks.fire, [event(home, session=f"s{number}") for number in range(20)]))
    (watcher,) = wait_until(watchers)
    watcher.suspend()  # However slow the machine, it then finds the requests all at once.
    for number in range(3):
        hooks.fire(event(home, "PermissionRequest", f"s{number}", **TOOL))
    watcher.resume()
    assert [title for title, _ in wait_until(desktop)] == ["3 requests need you"]
    assert watchers() == [watcher]
    assert f"Watcher: running (pid {watcher.pid})" in home.run("doctor", check=False).stdout


def test_it_keeps_nothing_of_the_agent(home, hooks, watchers):
    reading, writing = os.pipe()
    (command,) = hooks.commands(event(home))
    agent = subprocess.Popen(
        ["/bin/sh", "-c", f"({command}); echo done; exec sleep 600"],
        env=home.env | {"OPENAI_API_KEY": "dummy", "CODEX_THREAD_ID": "one"},
        cwd=home.project,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pass_fds=[writing],
        start_new_session=True,
    )
    os.close(writing)
    with agent, open(reading, "rb") as left_open:
        agent.stdin.write(json.dumps(event(home)).encode())
        agent.stdin.close()
        assert agent.stdout.readline() == b"done\n"
        watcher = watchers.one()
        assert watcher not in family(psutil.Process(agent.pid))
        os.killpg(agent.pid, signal.SIGKILL)
        assert (agent.stdout.read(), left_open.read()) == (b"", b"")
    assert (watcher.cwd(), os.getsid(watcher.pid)) == ("/", watcher.pid)
    assert {"OPENAI_API_KEY", "CODEX_THREAD_ID"}.isdisjoint(watcher.environ())
    assert is_alive(watcher)


def test_even_a_tool_call_replaces_one_that_was_killed_but_starts_no_other(home, hooks, watchers):
    hooks.fire(event(home, "PostToolUse", **TOOL))
    assert not has_started(home)
    hooks.fire(event(home))
    killed = watchers.one()
    killed.kill()
    wait_until(lambda: not is_alive(killed))
    hooks.fire(event(home, "PostToolUse", **TOOL))
    watchers.one(other_than=killed)


@pytest.mark.parametrize(
    ("settings", "env", "said"),
    [
        ('"watcher"  = false  # for now', {}, "off"),
        ("", {"AGENT_BOARD_WATCHER": "0"}, "off"),
        ("desktop_alerts = false\nalert_urls = []", {}, "unavailable"),
        ("", {"SANDBOX": "sandbox-exec"}, "unavailable"),
    ],
)
def test_none_starts_where_it_is_off_or_could_tell_nobody(home, hooks, settings, env, said):
    write_settings(home, settings)
    home.env |= env
    hooks.fire(event(home))
    assert not has_started(home)
    assert state(home) == said


def test_the_setting_ends_one_that_runs(home, hooks, watchers):
    hooks.fire(event(home))
    watcher = watchers.one()
    write_settings(home, "watcher = false")
    wait_until(lambda: not is_alive(watcher))
    assert not has_started(home)


def test_removal_ends_it(home, hooks, watchers):
    hooks.fire(event(home))
    watcher = watchers.one()
    home.run("setup", "--remove")
    wait_until(lambda: not is_alive(watcher))
    assert not list(Path(home.paths.data).glob("watcher*"))


def test_it_gives_way_to_the_install_that_the_launcher_names(home, hooks, watchers):
    hooks.fire(event(home))
    old, launcher = watchers.one(), Path(home.paths.launcher)
    newer = launcher.with_name("newer")
    newer.write_text(launcher.read_text().replace("import sys;", "import sys;'newer';"))
    newer.chmod(0o700)
    newer.replace(launcher)
    assert "'newer'" in " ".join(watchers.one(other_than=old).cmdline())


def test_it_steps_aside_for_a_view_and_is_back_when_that_is_killed(
    home, hooks, watchers, desktop, serve
):
    hooks.fire(event(home))
    watcher, view = watchers.one(), serve()
    wait_until(lambda: not is_alive(watcher))
    hooks.fire(event(home, "PermissionRequest", **TOOL))
    assert wait_until(desktop) == [
        ["project · codex needs you", "Deploy the shop\nAllow Bash? make deploy"]
    ]
    wait_until(lambda: state(home) == "view")
    view.process.kill()
    view.process.communicate()
    watchers.one(other_than=watcher)


def test_a_suspended_view_counts_for_nothing(home, hooks, watchers, serve):
    view = serve()
    wait_until(lambda: is_viewed(home.paths))
    view.process.send_signal(signal.SIGSTOP)
    try:
        wait_until(lambda: psutil.Process(view.process.pid).status() == psutil.STATUS_STOPPED)
        (sign,) = Path(home.paths.views).iterdir()
        os.utime(sign, (0, time.time() - 60))
        hooks.fire(event(home))
        watchers.one()
    finally:
        view.process.send_signal(signal.SIGCONT)


def test_ctrl_z_hands_over_to_a_watcher_until_the_view_goes_on(home, hooks, watchers, serve):
    view = serve(process_group=0)  # As a shell starts a job.
    for _ in range(2):
        wait_until(lambda: is_viewed(home.paths) and not watchers())
        view.process.send_signal(signal.SIGTSTP)
        try:
            wait_until(lambda: psutil.Process(view.process.pid).status() == psutil.STATUS_STOPPED)
            watchers.one()
        finally:
            view.process.send_signal(signal.SIGCONT)


def test_a_typo_in_the_settings_does_not_silence_a_scripts_question(home, hooks, desktop):
    home.run("ask", "Deploy now?", env={"CLAUDECODE": "1"})
    assert not has_started(home)  # It would be inside that agent's sandbox.
    write_settings(home, "alert_url = []")
    hooks.fire(event(home))
    assert wait_until(desktop) == [["project needs you", "Deploy now?"]]


def test_a_script_starts_it(home, hooks, watchers):
    home.run("ask", "Deploy now?")
    watchers.one()


def test_one_without_a_desktop_gives_way_to_one_with(home, hooks, watchers, service):
    hooks.fire(event(home), env={"DISPLAY": "", "PATH": "/nowhere"})
    over_ssh = watchers.one()
    hooks.fire(event(home, session="two"))
    assert watchers.one(other_than=over_ssh).environ()["DISPLAY"]


def test_a_view_on_another_bus_does_not_keep_an_alert_from_the_desktop(
    home, hooks, watchers, desktop, serve
):
    """As the page's service is, if the desktop was started with a bus of its own."""
    own = dict(home.env)
    home.env |= DESERTED_BUS
    serve()
    home.env = own
    wait_until(lambda: list(Path(home.paths.views).glob("*")))
    hooks.fire(event(home))
    watcher = watchers.one()
    watcher.suspend()  # So the view is first.
    hooks.fire(event(home, "PermissionRequest", **TOOL))
    wait_until(lambda: has_failed(home))
    watcher.resume()
    assert [title for title, _ in wait_until(desktop)] == ["project · codex needs you"]
    wait_until(lambda: not has_failed(home))


def test_one_whose_desktop_has_gone_gives_way_and_leaves_its_alert(home, hooks, watchers, desktop):
    hooks.fire(event(home), env=DESERTED_BUS)
    stale = watchers.one()
    hooks.fire(event(home, "PermissionRequest", "two", **TOOL))
    wait_until(lambda: has_failed(home))
    assert watchers() == [stale]
    hooks.fire(event(home, session="three"))
    assert [title for title, _ in wait_until(desktop)] == ["project · codex needs you"]


def test_the_alert_of_one_that_is_killed_at_any_point_is_sent_by_the_next(home, desktop, killer):
    Recorded(home, "Shop").stop("Which database should I use?")
    folders = home.paths.data, home.paths.config, home.paths.progress
    entry = "tests.support.faults.hasty:watch"
    for _ in killer.at_each_change(home, *folders, entry=entry):
        killer.run(home, *folders, entry=entry)
        assert [title for title, _ in desktop()] == ["project · claude needs you"]
