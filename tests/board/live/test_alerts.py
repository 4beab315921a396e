"""Alerts: once for each request, through a stand-in `notify-send` and a real Apprise."""

import sys
import time
from pathlib import Path

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.live import alerts, view_alerts
from agent_board.board.system.desktop import notify_command
from agent_board.hooks.recording.recorder import record
from tests.support.board.live import Recorded, board_on, titles, until, write_settings

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("desktop")]


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(alerts, "NEAR", alerts.NEAR._replace(wait=0.05, gathering=0.05))
    monkeypatch.setattr(alerts, "FAR", alerts.FAR._replace(wait=0.05, gathering=0.05))
    monkeypatch.setattr(view_alerts, "TICK", 0.02)


async def test_neither_idling_nor_a_request_answered_at_once_is_announced(home, desktop):
    Recorded(home, "Idle").stop("All done. Want me to also update the docs?")
    quick = Recorded(home, "Quick").ask("make quick")
    async with board_on(home) as board:
        assert len(board.state["needs"]) == 1
        quick.event(kind="tool")
        Recorded(home, "Slow").ask("make slow")
        assert await until(desktop) == [
            ["project · claude needs you", "Slow\nAllow Bash? make slow"]
        ]


async def test_a_request_is_announced_once_by_two_views_and_not_after_a_restart(
    home, desktop, hasty
):
    Recorded(home, "First").ask("make first")
    async with board_on(home), board_on(home):
        await until(desktop)
    async with board_on(home):
        Recorded(home, "Second").ask("make second")
        await until(lambda: len(desktop()) > 1)
    assert [body for _, body in desktop()] == [
        "First\nAllow Bash? make first",
        "Second\nAllow Bash? make second",
    ]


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
    assert body.startswith("project · claude · Limited: Usage limit reached\n")
    assert body.endswith("make 2\nand 2 more")


async def test_a_damaged_record_of_alerts_silences_nothing(home, desktop, hasty):
    Recorded(home, "First").ask("make first")
    home.progress.with_name("progress-alerts.json").write_text('{"version": 1, "announced": 3}')
    async with board_on(home):
        await until(desktop)


async def test_an_open_view_follows_the_settings(home, service, desktop, hasty):
    urls = Path(home.paths.settings).read_text()
    write_settings(home, "")
    async with board_on(home) as board:
        await until(lambda: board.alerts.channels)
        write_settings(home, f"{urls}\nalert_text = true\ndesktop_alerts = false")
        await until(lambda: board.alerts.channels.keys() == {"urls"})
        Recorded(home, "First").ask("make first")
        await until(lambda: service.posts)
        assert not desktop()

        write_settings(home, f"{urls}\nalert_txet = false")
        (notice,) = await until(lambda: board.state["notices"])
        assert "unknown setting alert_txet" in notice
        Recorded(home, "Second").ask("make second")
        await until(lambda: service.posts[1:])
    said = [post["message"] for post in service.posts]
    assert said == ["First\nAllow Bash? make first", "A permission request"]


def test_an_agents_words_are_no_option_markup_or_script():
    words = "--icon=x", '-u <b>&</b> \\074i> " & (do shell script "id")'
    assert notify_command("notify-send", *words)[-3:] == [
        "--",
        "--icon=x",
        '-u &lt;b&gt;&amp;&lt;/b&gt; \\\\074i&gt; " &amp; (do shell script "id")',
    ]
    script = notify_command("osascript", "", "")[:-3]
    assert notify_command("osascript", *words) == [*script, "--", *words]
    escaped = notify_command("terminal-notifier", "-execute", "[1] (2)", quiet=True)
    assert escaped[1:] == ["-title", "\\-execute", "-message", "\\[1] (2)"]


async def test_the_urls_get_the_place_and_a_link_but_no_words(home, service, hasty):
    with open(home.paths.settings, "a") as settings:
        settings.write('\npage_url = "https://board.example.com"')
    (home.project / ".git").mkdir()
    (home.project / ".git/HEAD").write_text("ref: refs/heads/hotfix\n")
    Recorded(home, "Push").ask("deploy --with ghp_" + "a1B2" * 9)
    async with board_on(home) as board:
        (post,) = await until(lambda: service.posts)
    link = f"https://board.example.com/#session=claude.Push&card={board.state['needs'][0]['id']}"
    assert post["title"] == "project (hotfix) · claude needs you"
    assert post["message"] == f"A permission request\n{link}"


async def test_a_view_announces_a_long_turn_but_rings_only_for_a_card(home, desktop, hasty):
    rung, origin = [], {"session": "long", "cwd": str(home.project)}

    async def ring():
        rung.append(len(board.state["needs"]))

    record(
        home.paths,
        "claude",
        {"kind": "prompt", "title": "Long", **origin},
        lambda: time.time() - 90,
    )
    record(home.paths, "claude", {"kind": "turn_end", "text": "All fixed.", **origin})
    board = board_on(home)
    board.alerts.bell = ring
    async with board:
        assert await until(desktop) == [["project · claude finished", "Long\nAll fixed."]]
        Recorded(home, "First").ask("make first")
        assert await until(lambda: rung) == [1]


async def test_a_failing_notifier_is_a_notice(home, desktop, hasty):
    desktop.fail("No notification daemon")
    Recorded(home, "First").ask("make first")
    async with board_on(home) as board:
        (notice,) = await until(lambda: board.state["notices"])
    assert notice.endswith("failed: No notification daemon")


async def test_the_urls_get_an_agents_words_on_request_and_then_redacted(home, service, hasty):
    with open(home.paths.settings, "a") as settings:
        settings.write("\nalert_text = true")
    Recorded(home, "Push").ask("deploy --with ghp_" + "a1B2" * 9)
    async with board_on(home):
        (post,) = await until(lambda: service.posts)
    assert post["title"] == "project · claude needs you"
    assert post["message"] == "Push\nAllow Bash? deploy --with •••"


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


async def test_an_alert_is_sent_again_only_to_the_url_that_failed(
    home, service, hasty, monkeypatch
):
    monkeypatch.setattr(alerts, "_FIRST_RETRY", 0)
    urls = [f"json://127.0.0.1:{service.server_port}/{name}" for name in ("hook", "down")]
    write_settings(home, f"alert_urls = {urls}")
    Recorded(home, "First").ask("make first")
    async with board_on(home) as board:
        await until(lambda: service.paths.count("/down") > 1 and "/hook" in service.paths)
        (notice,) = await until(lambda: board.state["notices"])
    assert (service.paths.count("/hook"), "URL number 2" in notice) == (1, True)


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
