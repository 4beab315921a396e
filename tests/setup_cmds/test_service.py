"""`setup service`, against a stand-in for the service manager that really starts the server."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from agent_board.board.system import services
from agent_board.board.views.page.access import Access, served
from agent_board.cli.commands import serve
from tests.support import service_manager
from tests.support.board.live import write_settings
from tests.support.harness.network import reserve_port
from tests.support.harness.processes import is_alive
from tests.support.sandbox import need, wait_until

FILES = {
    "systemctl": ".config/systemd/user/agent-board.service",
    "launchctl": "Library/LaunchAgents/agent-board.plist",
}
AWKWARD = 'a b%h$HOME"q\\é'


@pytest.fixture(params=FILES)
def definition(request, home, processes, monkeypatch):
    """Where the service's file goes. Only the stand-in is on the PATH."""
    program = home.path / "bin" / request.param
    program.parent.mkdir()
    program.write_text(f"#!{sys.executable}\n{Path(service_manager.__file__).read_text()}")
    program.chmod(0o700)
    home.env["PATH"] = f"{program.parent}:{home.path / AWKWARD}"
    monkeypatch.setattr(services, "_is_macos", lambda: request.param == "launchctl")
    with reserve_port() as reserved:  # Other tests want the default port.
        Access(home.paths, reserved.getsockname()[1]).publish()
        yield home.path / FILES[request.param]


def job(home):
    return psutil.Process(int((home.path / "job.pid").read_text()))


def doctors_view(home):
    report = json.loads(home.call("doctor", "--json", check=False).stdout)
    (service,) = (each for each in report["agents"] if each["agent"] == "service")
    return [problem["code"] for problem in service["problems"]]


def test_it_is_started_restarted_by_setup_and_removed(home, definition):
    assert str(definition) in home.call("setup", "service", "--dry-run").stdout
    assert not definition.exists()
    assert not served(home.paths)

    home.env["https_proxy"] = "http://me:secret@127.0.0.1:9"
    said = home.call("setup", "service").stdout
    access, first = served(home.paths), job(home)
    assert f"The page is at {access.address}" in said
    assert first.environ()["PATH"] == home.env["PATH"]
    assert first.environ()["https_proxy"] == home.env["https_proxy"]
    assert not definition.stat().st_mode & 0o077
    assert "secret" not in said + home.call("doctor", "--json", check=False).stdout
    assert access.key.text not in said + (home.path / "job.log").read_text()
    home.env["PATH"] += ":/another/shell"
    assert doctors_view(home) == []

    home.call("setup")  # As after an upgrade.
    second = job(home)
    assert (is_alive(first), served(home.paths).port) == (False, access.port)

    home.env["XDG_CONFIG_HOME"] = str(home.path / "elsewhere")
    assert "The page's service" in home.call("setup", "--remove").stdout
    assert not is_alive(second)
    assert not definition.parent.exists()
    assert not (home.path / "job.enabled").exists()


def test_it_ends_when_the_settings_change_so_that_its_manager_starts_it_anew(home, definition):
    home.call("setup", "service")
    running = job(home)
    write_settings(home, "desktop_alerts = false")
    wait_until(lambda: not is_alive(running))
    assert "Traceback" not in (home.path / "job.log").read_text()


def test_an_upgrade_outdates_it_but_nothing_does_while_it_could_not_start_again(home, monkeypatch):
    installed = home.path / "serve.py"
    installed.write_text("old")
    monkeypatch.setattr(serve, "__file__", str(installed))
    is_outdated = serve.outdated_check(home.paths)
    for typo in ("remote = []", 'alert_urls = ["nosuch://topic"]', ""):
        write_settings(home, typo)
        assert not is_outdated()
    installed.unlink()
    assert not is_outdated()
    installed.write_text("newer")
    assert is_outdated()


def test_a_manager_that_refuses_is_reported_and_removal_still_works(home, definition):
    (home.path / "no-bus").touch()
    said = home.call("setup", "service").stdout
    assert "Failed to connect to bus" in said
    assert "Setup is not finished" in said
    assert doctors_view(home) == ["service_down"]
    home.call("setup", "service", "--remove")
    assert not definition.exists()


def test_the_persons_own_service_of_that_name_is_left_alone(home, definition):
    definition.parent.mkdir(parents=True)
    definition.write_text("mine")
    assert "move it away" in home.call("setup", "service", check=False).stderr
    (home.path / "no-bus").touch()  # Any call would now leave a note.
    assert "If it was running" not in home.call("setup", "service", "--remove").stdout
    assert definition.read_text() == "mine"


def test_systemds_own_checker_accepts_the_unit(home):
    checker = need(shutil.which("systemd-analyze"), "systemd is not installed: see .ci/install.d")
    python = home.path / "a b%h$HOME" / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    manager = services.Systemd(str(home.path))
    manager.file.parent.mkdir(parents=True)
    manager.file.write_bytes(manager.definition([str(python), "-P"], {"PATH": AWKWARD}))
    # It only parses files, and this runtime folder has no manager's socket.
    checked = subprocess.run(
        [checker, "--user", "verify", manager.file],
        env={**home.env, "XDG_RUNTIME_DIR": os.fspath(home.path)},
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stderr
    assert manager.file.name not in checked.stderr
