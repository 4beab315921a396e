"""The page's main path behind Caddy, in the engines that Playwright cannot drive here."""

import pytest

from tests.support.harness.steps import Call, Say
from tests.support.page.engines import Firefox, WebKit, opened
from tests.support.page.pairing import pairing
from tests.support.page.talking import commit_files


@pytest.mark.parametrize("kind", [Firefox, WebKit])
def test_it_pairs_allows_an_edit_reads_the_result_and_directs(kind, home, url, claude, tmp_path):
    shop = home.project / "shop.py"
    commit_files(home, {shop.name: "price = 1\n"})
    place = {"file_path": str(shop)}
    claude.connect()
    claude.model.play(
        *(Call("Read", place), Call("Write", {**place, "content": "price = 2\n"})),
        *(Say("The price is **raised**."), Say("Nothing more to do.")),
    )
    with opened(kind, tmp_path / "browser") as browser:
        with pairing(home) as shown:
            browser.go(shown.link)
            browser.click("#pairing button")
            assert shown.ending()[0] == 0
        browser.find("main", "The board is empty.")

        claude.tui().send("Raise the price")
        browser.find(".card .diff", "price = 2")
        browser.click(".card button", "Allow")
        browser.click(".row", "The price is")
        assert shop.read_text() == "price = 2\n"
        browser.find("#pane strong", "raised")

        browser.click("#pane .tab", "Changes")
        browser.find("#pane .counts", "+1")
        browser.click("#pane .directing textarea")
        browser.type("now the tax\n")
        claude.model.wait_for("now the tax")

        browser.go(url)
        browser.find(".row", "Nothing more to do.")
