import pytest

from tests.support.board.live import write_settings
from tests.support.page.proxy import caddy, proxy_address


@pytest.fixture
def address(home):
    """The proxy's port and URL, which the settings name."""
    with proxy_address() as (port, url):
        write_settings(home, f'page_url = "{url}"\n')
        yield port, url


@pytest.fixture
def url(address, server, tmp_path):
    """Of the page, behind Caddy."""
    with caddy(tmp_path / "caddy", address[0], server.port):
        yield address[1]
