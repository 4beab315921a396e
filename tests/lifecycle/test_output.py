"""What the lifecycle shows, and the examples in its prompts."""

import json
import re
from pathlib import Path

import pytest

from agent_board import templates
from agent_board.lifecycle.rules.boundary import without_acceptance_heading
from agent_board.lifecycle.rules.results import parse_result


@pytest.mark.parametrize(
    "line",
    ["## acceptance CRITERIA", "1. > ###\tAcceptance criteria", "### ### **Acceptance criteria**"],
)
def test_no_wrapping_keeps_the_heading(line):
    assert "#" not in without_acceptance_heading(line)


@pytest.mark.parametrize(
    "path", sorted(Path(templates.FOLDER, "lifecycle/phases").iterdir()), ids=lambda path: path.stem
)
def test_each_example_in_a_phase_prompt_is_a_valid_result(path):
    examples = re.findall(r'`(\{"outcome".*?\})`', path.read_text())
    assert examples or path.stem == "delivery"
    for example in examples:
        assert parse_result(path.stem, example).outcome == json.loads(example)["outcome"]
