import pytest
from playwright.sync_api import expect

from tests.support.page.serving import TIMEOUT_MS, chromium

expect.set_options(timeout=TIMEOUT_MS)


# Not for the session: Playwright keeps an event loop running, in which no other can start.
@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens tabs of one browser profile. A script error or a breach of the CSP fails the test."""
    profile = browser.new_context(
        viewport={"width": 1280, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    profile.set_default_timeout(TIMEOUT_MS)
    faults = []
    profile.on("weberror", lambda fault: faults.append(fault.error))
    profile.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))

    def open_tab(address, *, ready="main"):
        tab = profile.new_page()
        tab.goto(address)
        expect(tab.locator(ready)).to_be_visible()
        return tab

    yield open_tab
    profile.close()
    assert not faults


@pytest.fixture
def page(server, visit):
    return visit(server.link)
