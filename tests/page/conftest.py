import pytest
from playwright.sync_api import expect

from tests.page.serving import TIMEOUT_MS, Server, chromium

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture
def serve(home):
    """Starts servers. Each must end on Ctrl-C, with nothing on its standard error."""
    servers = []

    def start(*arguments, **options):
        servers.append(Server(home, *arguments, **options))
        return servers[-1]

    yield start
    running = [server for server in servers if server.process.poll() is None]
    assert [server.stop() for server in running] == [(0, "")] * len(running)


@pytest.fixture
def server(serve):
    return serve()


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


@pytest.fixture
def demo(serve):
    """The sample board, whose agents take every kind of answer."""
    return serve("demo", "--serve")
