"""Alerts: once for each request, through a stand-in `notify-send` and a real Apprise."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.live import alerts
from agent_board.board.live.alerts import Alert
from agent_board.board.system.desktop import notify_command
from tests.support.board.live import Recorded, board_on, titles, until, write_settings
from tests.support.sandbox import PROGRAM, wait_until

pytestmark = pytest.mark.anyio


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(alerts, "GRACE", 0.05)
    monkeypatch.setattr(alerts, "GATHERING", 0.05)


@pytest.fixture(autouse=True)
def desktop(home, monkeypatch):
    """Returns the title and body of each notification so far."""
    log, program = home.path / "notified", home.path / "bin" / notify_command("", "")[0]
    program.parent.mkdir()
    program.write_text(
        f"#!{sys.executable} -IS\nimport json, sys\n"
        f"open({str(log)!r}, 'a').write(json.dumps(sys.argv[-2:]) + '\\n')\n"
    )
    program.chmod(0o755)
    log.touch()
    monkeypatch.setenv("PATH", str(program.parent))
    return lambda: list(map(json.loads, log.read_text().splitlines()))


@pytest.fixture
def service(home):
    """A web hook on loopback, named in the settings."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            server.may_answer.wait()
            self.send_response(server.status)
            self.end_headers()

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.posts, server.status, server.may_answer = [], 200, threading.Event()
    server.may_answer.set()
    write_settings(home, f'alert_urls = ["json://127.0.0.1:{server.server_port}/hook"]')
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    yield server
    server.may_answer.set()
    server.shutdown()
    server.server_close()


async def test_neither_idling_nor_a_request_answered_at_once_is_announced(home, desktop):
    Recorded(home, "Idle").stop("All done. Want me to also update the docs?")
    quick = Recorded(home, "Quick").ask("make quick")
    async with board_on(home) as board:
        assert len(board.state["needs"]) == 1
        quick.event(kind="tool")
        Recorded(home, "Slow").ask("make slow")
        assert await until(desktop) == [["project · claude needs you", "Allow Bash? make slow"]]


async def test_a_request_is_announced_once_by_two_views_and_not_after_a_restart(
    home, desktop, hasty
):
    Recorded(home, "First").ask("make first")
    async with board_on(home), board_on(home):
        await until(desktop)
    async with board_on(home):
        Recorded(home, "Second").ask("make second")
        await until(lambda: len(desktop()) > 1)
    assert [body for _, body in desktop()] == ["Allow Bash? make first", "Allow Bash? make second"]


async def test_the_same_command_asked_again_is_a_new_request(home, desktop, hasty):
    session = Recorded(home, "Twice").ask("make")
    async with board_on(home):
        await until(desktop)
        session.ask("make")
        await until(lambda: len(desktop()) == 2)


async def test_several_requests_at_once_are_one_notification(home, desktop, hasty):
    for number in range(6):
        Recorded(home, f"Task {number}").ask(f"make {number}")
    Recorded(home, "Limited").event(kind="fail", text="Usage limit reached")
    async with board_on(home):
        ((title, body),) = await until(desktop)
    assert title == "7 requests need you"
    assert body.startswith("project · claude: Usage limit reached\n")
    assert body.endswith("make 2\nand 2 more")


async def test_a_damaged_record_of_alerts_silences_nothing(home, desktop, hasty):
    Recorded(home, "First").ask("make first")
    home.progress.with_name("progress-alerts.json").write_text('{"version": 1, "announced": 3}')
    async with board_on(home):
        await until(desktop)


async def test_the_setting_turns_off_the_desktop_and_nothing_else(home, service):
    assert board_on(home).alerts.channels.keys() == {"desktop", "urls"}
    with open(home.paths.settings, "a") as settings:
        settings.write("\ndesktop_alerts = false")
    assert board_on(home).alerts.channels.keys() == {"urls"}


def test_an_agents_words_are_no_option_markup_or_script():
    alert = Alert("--icon=x", '-u <b>&</b> \\074i> " & (do shell script "id")')
    assert notify_command(alert.title, alert.body, "linux")[-3:] == [
        "--",
        "--icon=x",
        '-u &lt;b&gt;&amp;&lt;/b&gt; \\\\074i&gt; " &amp; (do shell script "id")',
    ]
    *script, separator, title, body = notify_command(alert.title, alert.body, "darwin")
    assert (separator, title, body) == ("--", alert.title, alert.body)
    assert script == notify_command("", "", "darwin")[:-3]


def test_the_server_tells_the_urls_none_of_an_agents_words(home, service):
    command = [PROGRAM, "--serve", "--no-open", "--port", "0"]
    with subprocess.Popen(command, env=home.env, stdout=subprocess.DEVNULL) as server:
        try:
            Recorded(home, "Push").ask("deploy --with ghp_" + "a1B2" * 9)
            (post,) = wait_until(lambda: service.posts)
        finally:
            server.terminate()
    assert (post["title"], post["message"]) == (
        "project · claude needs you",
        "A permission request",
    )


async def test_the_urls_get_an_agents_words_on_request_and_then_redacted(home, service, hasty):
    with open(home.paths.settings, "a") as settings:
        settings.write("\nalert_text = true")
    Recorded(home, "Push").ask("deploy --with ghp_" + "a1B2" * 9)
    async with board_on(home):
        (post,) = await until(lambda: service.posts)
    assert post["title"] == "project · claude needs you"
    assert post["message"] == "Allow Bash? deploy --with •••"


async def test_a_burst_tells_the_urls_only_who_needs_what(home, service, hasty):
    Recorded(home, "First").ask("make first")
    Recorded(home, "Limited").event(kind="fail", text="Usage limit reached")
    async with board_on(home):
        (post,) = await until(lambda: service.posts)
    lines = ["project · claude: It cannot go on", "project · claude: A permission request"]
    assert post["message"].splitlines() == lines


async def test_a_service_that_hangs_holds_up_nothing(home, service, desktop, hasty):
    service.may_answer.clear()
    async with board_on(home) as board:
        Recorded(home, "First").ask("make first")
        await until(lambda: service.posts)
        Recorded(home, "Second").ask("make second")
        Recorded(home, "Third")
        await until(lambda: titles(board, "working") == ["Third"] and len(desktop()) == 2)


async def test_a_refused_alert_is_a_notice_until_one_gets_through(home, service, hasty):
    service.status = 500
    async with board_on(home) as board:
        Recorded(home, "First").ask("make first")
        (notice,) = await until(lambda: board.state["notices"])
        assert notice.startswith("An alert was not sent")
        service.status = 200
        Recorded(home, "Second").ask("make second")
        await until(lambda: not board.state["notices"])


def test_a_bad_url_is_named_by_its_place_and_not_quoted(home):
    write_settings(home, 'alert_urls = ["json://127.0.0.1:9/", "nosuch://token123"]')
    done = home.run("--serve", "--no-open", "--port", "0", check=False)
    assert done.returncode == 1
    assert "URL number 2" in done.stderr
    assert "token123" not in done.stderr


def test_urls_without_apprise_say_what_to_install(home, service, monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    with pytest.raises(BoardError, match=r"agent-board\[alerts\]"):
        board_on(home)
