"""What both live views make of agents' Markdown and of a patch."""

import pytest

from agent_board.board.views.changed_characters import changed_spans, partners
from agent_board.board.views.prose import blocks_of


def text_of(source):
    tokens = [token for block in blocks_of(source) for token in block]
    return "".join(each.content for token in tokens for each in token.children or [token])


@pytest.mark.parametrize(
    "source",
    [
        "<!-- drop it -->",
        "<details>drop it</details>",
        "[unused]: http://a 'drop it'",
        "[fine](http://a 'drop it')",
        "![drop it](http://a/b.png)",
        "[fine](<drop it>)",
        "| a |\n|---|\n| b | drop it |",
        "> " * 30 + "drop it",
    ],
)
def test_nothing_in_the_source_vanishes(source):
    assert "drop it" in text_of(source)


@pytest.mark.parametrize("source", ["&#x202e;", "<http://a/%E2%80%AE>", "[a](&#x202e; '&#x202e;')"])
def test_no_escape_becomes_a_hidden_character(source):
    assert text_of(source).replace("\n", "").isprintable()


def test_ordinary_markdown_is_not_taken_for_lossy():
    source = "# A\n\n3. **b** [c](http://d)\n\n```sh x\ne\n```\n\n| f |\n|:-:|\n| `g` |\n\n---"
    assert [block[0].tag for block in blocks_of(source)] == ["h1", "ol", "code", "table", "hr"]
    assert "code_block" not in [block[0].type for block in blocks_of(source)]


def test_a_removed_line_is_paired_with_the_added_one_in_its_place():
    lines = ["@@", "-a", "-b", "\\ No newline", "+A", "-c", "+C", "+D", " e", "+F"]
    assert partners(lines) == {1: 4, 4: 1, 5: 6, 6: 5}


@pytest.mark.parametrize(
    ("line", "partner", "marked"),
    [
        ("+if count >= 10:", "-if count > 10:", ["="]),
        ("-wait(30, retry=True)", "+wait(60, retry=False)", ["30", "True"]),
        ("+something else entirely", "-return 1", []),
        ("+" + "a " * 5000 + "b" + " a" * 5000, "-" + "a " * 5000 + "c" + " a" * 5000, ["b"]),
    ],
    ids=["sign", "words", "unlike", "long"],
)
def test_the_changed_words_of_a_line_are_found(line, partner, marked):
    assert [line[start:end] for start, end in changed_spans(line, partner)] == marked
