import pytest
from playwright.sync_api import expect

from tests.support.page.serving import chromium, watched_profile


# Not for the session: Playwright keeps an event loop running, in which no other can start.
@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens tabs of one browser profile."""

    def open_tab(address, *, ready="main"):
        tab = profile.new_page()
        tab.goto(address)
        expect(tab.locator(ready)).to_be_visible()
        return tab

    permissions = ["clipboard-read", "clipboard-write"]
    with watched_profile(
        browser, viewport={"width": 1280, "height": 900}, permissions=permissions
    ) as profile:
        yield open_tab


@pytest.fixture
def page(server, visit):
    return visit(server.link)
