"""What setup and doctor say about alerts."""

import json
import sys

import pytest

from agent_board.board.system import desktop as real_desktop
from tests.support.board.live import write_settings


@pytest.fixture(autouse=True)
def _set_up(home, desktop):
    del home.env["AGENT_BOARD_WATCHER"]  # No hook runs here.
    home.call("setup", "codex", "--trust")


def test_setup_says_whether_alerts_are_on(home):
    assert "Alerts are on: they go to the desktop" in home.call("setup", "codex").stdout
    write_settings(home, "watcher = false")
    assert "only while a live view is open" in home.call("setup", "codex").stdout
    write_settings(home, "desktop_alerts = false")
    assert "No alert can reach you yet" in home.call("setup", "codex").stdout


def test_a_typo_in_the_settings_does_not_make_a_finished_setup_a_refusal(home):
    write_settings(home, "wacher = false")
    printed = home.call("setup", "codex", "--progress-file", home.progress).stdout
    assert "unknown setting wacher" in printed


def test_doctor_sends_a_test_on_each_channel_only_when_asked(home, desktop, service):
    assert "Watcher: not running; the next turn starts it" in home.run("doctor").stdout
    assert desktop() == service.posts == []
    printed = home.run("doctor", "--alert").stdout
    assert "Test alert to the desktop: sent\n  Test alert to alert_urls: sent" in printed
    assert desktop() == [["A test from agent-board", "Alerts reach you here"]]
    assert [post["title"] for post in service.posts] == ["A test from agent-board"]


def test_a_failure_is_a_problem_until_an_alert_gets_through(home, desktop, service):
    desktop.fail("No notification daemon")
    good = f"json://127.0.0.1:{service.server_port}/hook"
    write_settings(home, f'alert_urls = ["nosuch://token123", "{good}"]')
    done = home.run("doctor", "--alert", "--json", check=False)
    near, far = json.loads(done.stdout)["alerts"]["tests"]
    assert near["error"].endswith("failed: No notification daemon")
    assert far["error"] == "alert_urls: Apprise does not accept URL number 1"
    assert (done.returncode, len(service.posts), "token123" in done.stdout) == (1, 1, False)
    desktop.mend()
    write_settings(home, "")
    assert "No notification daemon" in home.run("doctor", check=False).stdout
    home.run("doctor", "--alert")
    home.run("doctor")


def test_a_test_with_nowhere_to_go_fails(home):
    write_settings(home, "desktop_alerts = false")
    home.call("doctor")
    done = home.call("doctor", "--alert", check=False)
    assert (done.returncode, "nowhere to send" in done.stdout) == (1, True)


def test_a_mac_prefers_terminal_notifier_and_otherwise_says_what_to_allow(desktop, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert real_desktop.notifier() == "osascript"
    assert "allow Script Editor" in real_desktop.advice()
    (desktop.folder / "terminal-notifier").touch(0o755)
    assert real_desktop.notifier() == "terminal-notifier"
    assert "Script Editor" not in real_desktop.advice()
