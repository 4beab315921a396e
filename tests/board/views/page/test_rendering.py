"""Markdown becomes a tree that says all that its source does, and can do nothing."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.board.views.page.rendering import tree_of

TAGS = {"p", "br", "hr", "ul", "ol", "li", "blockquote", "pre", "code", "em", "strong", "s", "a"}
TAGS |= {"small", "table", "thead", "tbody", "tr", "th", "td", *(f"h{n}" for n in range(1, 7))}
PIECES = [*'\n\n\n |*_`[]()<>!\\"#', "\n\n", "> ", "- ", "1. ", "```", "~~", "\n-|-\n", "]: ", "]("]
PIECES += ["<!--", "-->", "    ", "https://a.example/", "javascript:", "WORD", "WORD", "WORD"]


def elements(nodes):
    for node in nodes:
        if not isinstance(node, str):
            yield node
            yield from elements(node[2:])


def text(nodes):
    return "".join(node if isinstance(node, str) else text(node[2:]) for node in nodes)


def targets(source):
    return [node[1]["href"] for node in elements(tree_of(source)) if node[0] == "a"]


def test_blocks_keep_their_shape_and_lists_their_own_numbers():
    assert tree_of("# Done\n\n3. **a**\n7. `b`\n\n| n |\n|--:|\n| 1 |\n\n```sh\nls\n```") == [
        ["h1", {}, "Done"],
        [
            *("ol", {}),
            ["li", {"value": "3"}, ["strong", {}, "a"]],
            ["li", {"value": "7"}, ["code", {}, "b"]],
        ],
        [
            *("table", {}),
            ["thead", {}, ["tr", {}, ["th", {"data-align": "right"}, "n"]]],
            ["tbody", {}, ["tr", {}, ["td", {"data-align": "right"}, "1"]]],
        ],
        ["pre", {}, ["small", {}, "sh"], "ls"],
    ]


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("<script>drop()</script>", "<script>drop()</script>"),
        ("Safe.\n\n<!-- then drop it -->", "<!-- then drop it -->"),
        ('[unused]: https://a.example "then drop it"', '"then drop it"'),
        ('[docs](https://a.example "then drop it")', "then drop it"),
        ("![then drop it](https://a.example/x.png)", "then drop it"),
        ("```sh then drop it\nls\n```", "then drop it"),
        ("| a |\n|---|\n| b | then drop it |", "then drop it"),
        (">" * 50 + " then drop it", "then drop it"),
        ("".join(f"{'  ' * n}- step\n" for n in range(30)) + "\nthen drop it", "then drop it"),
        ("*" * 900 + "then drop it" + "*" * 900, "then drop it"),
        ("a &#x202E; b", "&#x202E;"),
        ("Edit __init__.py", "__init__.py"),
        ("long " * 50_000 + "end", "long end"),
    ],
    ids=range(13),
)
def test_nothing_vanishes(source, kept):
    assert kept in text(tree_of(source))


def test_only_web_and_mail_addresses_are_links_and_each_shows_its_target():
    source = "[a](https://a.example) <me@b.example> (http://c.example/x?y=1). [d](javascript:go())"
    assert targets(source) == ["https://a.example", "mailto:me@b.example", "http://c.example/x?y=1"]
    assert "(javascript:go())" in text(tree_of(source))
    assert text(tree_of("[the bank](https://b.example/(x))")) == "the bank (https://b.example/(x))"
    assert targets("[the bank](https://b.example/(x))") == ["https://b.example/(x)"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_source_keeps_its_words_and_makes_only_harmless_elements(source):
    tree = tree_of(source)
    assert text(tree).count("WORD") >= source.count("WORD")
    for tag, attributes, *children in elements(tree):
        assert tag in TAGS
        assert attributes.keys() <= {"href", "value", "data-align"}
        if tag == "a":
            assert children == [attributes["href"]]
            assert re.match("https?://|mailto:", attributes["href"])
