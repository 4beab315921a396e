"""The messages in tests/data/endings-*.jsonl are model-written and model-labelled.

The rules were tuned on the English and Chinese ones, which only guard against regressions.
The unseen ones were written without sight of the rules, and measure accuracy: never tune to them.
"""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_board.hooks.endings import read_ending

DATA = Path(__file__).parents[2] / "data"
LOG = "compiled one more module\n" * 40_000


def labelled(language):
    lines = (DATA / f"endings-{language}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("language", ["english", "chinese"])
@pytest.mark.parametrize("label", ["blocking", "offer", "none"])
def test_nearly_every_labelled_message_is_read_as_its_kind(language, label):
    texts = [row["text"] for row in labelled(language) if row["label"] == label]
    misread = [text for text in texts if read_ending(text)[0] != label]
    assert len(misread) < 0.05 * len(texts), misread


def test_unseen_messages_make_a_card_when_they_block_and_seldom_otherwise():
    carded = {True: [], False: []}
    for row in labelled("unseen"):
        carded[row["label"] == "blocking"].append(read_ending(row["text"])[0] == "blocking")
    assert sum(carded[True]) >= 0.8 * len(carded[True])
    assert sum(carded[False]) <= 0.15 * len(carded[False])


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_options_are_the_listed_choices_and_nothing_else(language):
    rows = labelled(language)
    found = {row["text"]: read_ending(row["text"])[2] for row in rows}
    assert found == {row["text"]: row.get("options", []) for row in rows}


@pytest.mark.parametrize(
    ("message", "kind", "text"),
    [
        ("", "none", ""),
        ("Hello. Shall I go on?", "blocking", "Shall I go on?"),
        ("Fixed. Shall I add a test?", "offer", "Shall I add a test?"),
        ("Two ports are open. **Which is yours?** I'd guess 80.", "blocking", "Which is yours?"),
        ("Questions:\n\n1. Which port?\n2. Which host?", "blocking", "Which port? Which host?"),
        ("I need two things:\n- a host\n- a port", "blocking", "I need two things: a host; a port"),
        ("I can't log in. Run this:\n```\nlogin\n```", "blocking", "Run this: `login`"),
        ("找到兩個檔案。要改哪一個？", "blocking", "要改哪一個？"),
        ("<proposed_plan>\n# Cache it\n</proposed_plan>\n", "blocking", "Implement this plan?"),
    ],
)
def test_the_text_is_what_the_agent_asks(message, kind, text):
    assert read_ending(message) == (kind, text, [])


@pytest.mark.parametrize(
    "wrapping",
    [
        "```\n{}\n```",
        "````\n```\n{}\n```\n````",
        "~~~\n{}",
        "> {}",
        "    {}",
        "| {} |",
        "It prints `{}`",
        'It prints "{}"',
        "It prints '{}'",
        "It prints “{}”",
    ],
)
def test_borrowed_words_ask_nothing(wrapping):
    question = "Which file should I change? Tell me and I will go on?"
    assert read_ending(question)[0] == "blocking"
    assert read_ending(wrapping.format(question)) == ("none", "", [])


def test_windows_line_endings_and_a_bom_change_nothing():
    message = "Which one?\n\n1. Red\n2. Blue\n"
    expected = ("blocking", "Which one?", ["Red", "Blue"])
    assert read_ending("\ufeff" + message.replace("\n", "\r\n")) == expected


@pytest.mark.parametrize("fence", ["```", "~~~"])
def test_a_huge_message_is_read_from_its_end_minding_open_fences(fence):
    assert read_ending(f"{fence}\n{LOG}{fence}\nWhich one?") == ("blocking", "Which one?", [])
    assert read_ending(f"{fence}\n{LOG}Which one?\n{fence}") == ("none", "", [])


PIECES = [
    *"\n\n\n ?？。.:：|>#*_`\"'“”「」()（）§^$",
    *("```", "**", "- ", "1. ", "2) ", "a) ", "    ", "Option A", "方案一", "https://", ", or "),
    *(
        " or ",
        "Should I ",
        "Which ",
        "I need ",
        "tell me",
        "Done",
        "还是",
        "请",
        "吗",
        "| Option |",
    ),
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join))
def test_any_text_gets_a_consistent_reading(message):
    kind, text, options = read_ending(message)
    assert kind in ("blocking", "offer", "none")
    assert bool(text) == (kind != "none")
    assert all(options)
    assert not options or (text and len(options) > 1)
