from urllib.parse import parse_qs, urlsplit

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.core.page_links import page_link
from agent_board.board.store.settings import read_settings


def setting(tmp_path, url):
    path = tmp_path / "config.toml"
    path.write_text(f'page_url = "{url}"\n')
    return read_settings(str(path))["page_url"]


@pytest.mark.parametrize(
    ("written", "origin"),
    [
        ("https://desk.tail1234.ts.net", "https://desk.tail1234.ts.net"),
        ("HTTPS://Board.Example.com:443/", "https://board.example.com"),
        ("https://192.168.1.4:8443/", "https://192.168.1.4:8443"),
        ("https://[fd7a::1]:8443", "https://[fd7a::1]:8443"),
    ],
)
def test_page_url_is_read_as_a_browser_writes_its_origin(tmp_path, written, origin):
    assert setting(tmp_path, written) == origin


@pytest.mark.parametrize(
    "written",
    [
        "http://board.example.com",
        "board.example.com",
        "",
        "https://",
        "https://example.com/board",
        "https://example.com/#key=1",
        "https://ann:secret@example.com",
        "https://*.example.com",
        "https://example.com:0",
        "https://example.com:70000",
        "https://example.com\\n",
    ],
)
def test_any_other_page_url_is_refused(tmp_path, written):
    with pytest.raises(BoardError, match="page_url must be an HTTPS address with no path"):
        setting(tmp_path, written)


def test_a_link_names_its_card_in_the_fragment_whatever_the_name_holds():
    link = urlsplit(page_link("https://b.example", session="a b&key=1#)", card="c/1"))
    assert link[:4] == ("https", "b.example", "/", "")
    assert parse_qs(link.fragment) == {"session": ["a b&key=1#)"], "card": ["c/1"]}
    assert page_link("https://b.example") == "https://b.example/"
