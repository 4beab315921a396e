"""Markdown and patches as lines."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.board.core.diffs import patch_between
from agent_board.board.views.terminal.drawing.diff_lines import patch_lines
from agent_board.board.views.terminal.drawing.lines import width_of
from agent_board.board.views.terminal.drawing.prose_lines import prose_lines

PIECES = [
    *("a", "word " * 9, "中文", "x" * 50, "7. ", " ", "\t", "\n", "\n\n", "\n    ", "# ", "- "),
    *("> ", "*", "`", "\n```py\n", "\n```\n", "| b | c |\n|-|-|\n", "|", "<!-- d -->", "<e>"),
    *("[f](g 'h')", "![i](j)", "\n[k]: l\n", "&amp;", "~~", "\n---\n", "[red]"),
]


def texts(lines):
    return ["".join(text for text, _ in line).rstrip() for line in lines]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.integers(8, 90))
def test_markdown_loses_no_letter_and_fits_its_width(source, width):
    lines = list(prose_lines(source, width))
    assert not Counter(filter(str.isalnum, source)) - Counter("".join(texts(lines)))
    assert all(width_of(line) <= width for line in lines)
    assert not any("link" in style for line in lines for _, style in line)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("# Plan\n**bold** `code`\nnext", ["Plan", "", "bold code", "next"]),
        ("[docs](http://a.example)", ["docs (http://a.example)"]),
        ("1. one\n3. three", [" 1 one", " 3 three"]),
        ("```sh\nrm -rf / tmp\n```", ["╭ sh", "│ rm -rf / tmp"]),
        ("| a | b |\n|-|-|\n| 1 | 2 |", ["a │ b", "──┼──", "1 │ 2"]),
    ],
)
def test_markdown_is_laid_out(source, shown):
    assert texts(prose_lines(source, 40)) == shown


def test_a_patch_is_numbered_and_wrapped_with_its_signs():
    patch = patch_between("same\nold\n", "same\nnew " + "long " * 3 + "end")
    assert texts(patch_lines(patch, 20))[1:5] == [
        "1   same",
        "2 - old",
        "2 + new long long",
        "↪ +  long end",
    ]
