"""An emulated phone, behind Caddy."""

import re
import signal
import sys
import time
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from agent_board.board.core.page_links import page_link
from agent_board.board.views.page.access import Access
from tests.support.harness.steps import Call, Say
from tests.support.page.looking import button, card, outcome, pane, row
from tests.support.page.pairing import pairing
from tests.support.page.proxy import HOST, OTHER_HOST, caddy, proxy_address
from tests.support.page.serving import call, chromium, shake_hands, watched_profile
from tests.support.sandbox import wait_until

PRIVATE = "Quarterly-figures"
IPHONE = {
    "viewport": {"width": 390, "height": 664},
    "is_mobile": True,
    "has_touch": True,
    "user_agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Mobile Safari/604.1",
}
# The program, less the minute for which an alert to a phone waits.
HASTY = """from agent_board.board.live import alerts
alerts.FAR = alerts.FAR._replace(wait=0, gathering=0)
import agent_board.cli.__main__"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    # Unlike a context's option, this flag lets a service worker be installed.
    with chromium(tmp_path_factory.mktemp("browser"), "--ignore-certificate-errors") as launched:
        yield launched


@pytest.fixture
def new_phone(browser):
    """Gives a tab whose storage is its own."""
    with ExitStack() as profiles:
        yield lambda: profiles.enter_context(watched_profile(browser, **IPHONE)).new_page()


def pair(home, tab):
    with pairing(home) as shown:
        tab.goto(shown.link)
        button(tab, "Pair").tap()
        assert shown.ending()[0] == 0
    expect(tab.locator("main")).to_be_visible()
    return tab


def expect_nothing(tab, private=PRIVATE):
    expect(tab.get_by_role("heading", name="This device is not paired")).to_be_visible()
    assert private not in tab.content()


def wake(tab):
    tab.evaluate("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))")


def test_it_follows_an_alert_reads_the_diff_and_allows_it_and_claude_goes_on(
    browser, home, service, claude, serve, new_phone, tmp_path
):
    """The browser comes first, since all that starts after an agent is ended with it."""
    shop = home.project / "shop.py"
    shop.write_text("price = 1\ntax = 0\n")
    place = {"file_path": str(shop)}
    edit = Call("Edit", {**place, "old_string": "price = 1", "new_string": "price = 2"})
    claude.connect()
    claude.model.play(Call("Read", place), edit, Say("The price is raised."))
    with proxy_address() as (port, url):
        with open(home.paths.settings, "a") as settings:
            settings.write(f'\npage_url = "{url}"')
        server = serve("-c", HASTY, "--serve", "--port", 0, program=sys.executable)
        with caddy(tmp_path / "caddy", port, server.port):
            first = pair(home, new_phone())
            access, phone = Access(home.paths, server.port), first.context.new_page()
            key = access.key_of(*access.devices.listed()).text
            first.close()

            claude.tui().send("Raise the price")
            alert = wait_until(lambda: service.posts)[0]["message"]
            link = re.search(r"https://\S+", alert)[0]
            assert key not in alert
            assert server.key not in alert
            stranger = new_phone()
            stranger.goto(link)
            expect_nothing(stranger, "shop.py")

            phone.goto(link)
            request = card(pane(phone), "shop.py")
            expect(request.locator("del")).to_have_text("price = 1")
            expect(request.locator("ins")).to_have_text("price = 2")
            expect(button(request, "Allow")).to_be_in_viewport()
            button(request, "Allow").tap()
            expect(outcome(request)).to_have_text("Delivered.")
            expect(pane(phone)).to_contain_text("The price is raised.")
            assert shop.read_text() == "price = 2\ntax = 0\n"

            phone.goto(link)
            expect(phone.locator("#toast")).to_contain_text("no longer waiting for you")


def test_a_preview_spends_no_code_and_a_used_code_or_another_host_gets_nothing(
    home, url, new_phone
):
    home.run("add", PRIVATE)
    preview, phone, late = new_phone(), new_phone(), new_phone()
    with pairing(home) as shown:
        preview.goto(shown.link)
        expect_nothing(preview)
        phone.goto(preview.url)  # A scanner's "Open in browser".
        button(phone, "Pair").tap()
        assert "Paired: iPhone, Safari." in shown.ending()[1]
    expect(row(phone, PRIVATE)).to_be_visible()
    assert phone.url == f"{url}/"
    expect(phone.locator("#toast")).to_be_empty()

    button(preview, "Pair").tap()
    expect(preview.get_by_text("That code is mistyped, used or too old.")).to_be_visible()
    expect_nothing(preview)
    assert late.goto(url.replace(HOST, OTHER_HOST)).status == 403
    phone.goto(shown.link)
    expect(phone.locator("#toast")).to_contain_text("already paired")


def test_a_typed_code_leads_on_to_the_linked_card_until_the_device_is_revoked(
    home, server, url, new_phone
):
    home.run("ask", PRIVATE, "Yes", "No")
    with server.dial() as line:
        shake_hands(line, server.key)
        ((_, linked),) = wait_until(
            lambda: call(line, "look", view={}).get("frame", {}).get("open")
        )
    for number in range(6):
        home.run("ask", f"Newer question {number}?", "Yes", "No")
    phone = new_phone()
    phone.goto(page_link(url, card=linked))
    expect_nothing(phone)
    with pairing(home) as shown:
        phone.get_by_label("Code").press_sequentially("a/?-wrong\n")  # Some are the page's keys.
        expect(phone.get_by_text("That code is mistyped")).to_be_visible()
        phone.get_by_label("Code").fill(shown.code.lower())
        button(phone, "Pair").tap()
        expect(card(phone, PRIVATE)).to_be_in_viewport(ratio=0.99)

    home.run("devices", "--revoke", "iphone")
    expect_nothing(phone)


def test_it_installs_and_waits_for_a_board_that_is_out_of_reach(
    home, address, server, serve, new_phone, tmp_path
):
    port, url = address
    with caddy(tmp_path / "caddy", port, server.port):
        phone = pair(home, new_phone())
        devtools = phone.context.new_cdp_session(phone)
        assert devtools.send("Page.getAppManifest")["errors"] == []
        faults = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {fault["errorId"] for fault in faults} <= {"in-incognito"}
        phone.evaluate("navigator.serviceWorker.ready")
    server.stop()
    home.run("ask", "Which region?")
    phone = phone.context.new_page()
    phone.goto(page_link(url, card="0" * 16))
    expect(phone.get_by_text("The board cannot be reached.")).to_be_visible()

    with caddy(tmp_path / "caddy", port, server.port):
        phone.reload()  # The proxy answers, with a 502.
        expect(phone.get_by_text("The board cannot be reached.")).to_be_visible()
        serve("--serve")
        expect(phone.locator("#toast")).to_contain_text("no longer waiting for you")
        expect(card(phone, "Which region?")).to_be_visible()


@pytest.mark.parametrize("asleep", [0, 8 * 3600])
def test_on_waking_it_does_not_trust_a_line_that_has_died_in_silence(
    asleep, home, address, server, new_phone, tmp_path
):
    with caddy(tmp_path / "caddy", address[0], server.port) as proxy:
        phone = pair(home, new_phone())
        proxy.send_signal(signal.SIGSTOP)
        home.run("ask", "Which region?")
        if asleep:
            phone.clock.set_system_time(time.time() + asleep)
        wake(phone)
        if asleep:
            assert phone.locator("body").get_attribute("data-link") == "lost"
        expect(phone.get_by_text("Lost the server")).to_be_visible()
        proxy.send_signal(signal.SIGCONT)
        expect(card(phone, "Which region?")).to_be_visible()
        expect(phone.get_by_text("Lost the server")).to_be_hidden()


def test_a_tab_that_outlives_its_servers_release_loads_again_and_keeps_its_draft(
    home, url, server, serve, new_phone
):
    home.run("ask", "Which region?")
    phone = pair(home, new_phone())
    card(phone, "Which region?").get_by_role("textbox").fill("eu-west")
    server.stop()
    serve("--serve", "--lang", "zh-TW")
    expect(phone.locator("html")).to_have_attribute("lang", "zh-TW")
    expect(card(phone, "Which region?").get_by_role("textbox")).to_have_value("eu-west")
