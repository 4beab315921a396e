"""The manual's links lead somewhere, and the program knows each command that it shows."""

import re
import shlex

import pytest
from markdown_it import MarkdownIt

from agent_board.cli.parser import parser_for
from tests.support.sandbox import CHECKOUT

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])
COMMAND = re.compile(r"^(?:\$ |  )?agent-board\b(?!:)(.*)", re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors_of(page):
    """As GitHub makes them."""
    tokens = tokens_of(page)
    headings = [tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    inline = [child for token in tokens_of(page) for child in token.children or ()]
    links = filter(None, (each.attrGet("href") or each.attrGet("src") for each in inline))
    broken = []
    for link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if "://" not in link and not (
            target.exists() and (not anchor or anchor in anchors_of(target))
        ):
            broken.append(link)
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (CHECKOUT / "README.md").read_text()
    assert [p.name for p in CHECKOUT.glob("docs/*.md") if f"(docs/{p.name})" not in readme] == []


@each_page
def test_the_commands_in_examples_are_understood(page):
    blocks = [token.content for token in tokens_of(page) if token.info in ("sh", "console")]
    unknown = []
    for line in COMMAND.findall("\n".join(blocks).replace("\\\n", "")):
        words = shlex.shlex(line, posix=True, punctuation_chars=True)
        words.whitespace_split = True
        argv = []
        for word in words:
            if word and not word.strip("|&;<>"):
                break
            argv.append(word)
        if argv and "--help" not in argv:
            unknown += parser_for(argv).parse_known_args(argv)[1]
    assert unknown == []
