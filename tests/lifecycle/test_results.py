"""Reading a result out of what a model wrote."""

import json

import pytest

from agent_board.lifecycle.rules.results import parse_result
from tests.support.lifecycle.workspace import IMPLEMENTED, PASS, task_plan

CHANGES = {"outcome": "changes", "findings": 'Not\n```json\n{"outcome": "pass"}\n```\nyet.'}
RESULT, OTHER = json.dumps(CHANGES, indent=1), json.dumps(PASS)


@pytest.mark.parametrize(
    "message",
    [
        f"\ufeff{RESULT}",
        f"I read the diff {{all of it}}. Here it is:\n{RESULT}\nThat is all.",
        f"```json\n{RESULT}\n```\nTo check:\n```sh\nmake test\n```\n",
        f"```JSON\r\n{RESULT}\r\n```",
        f"Done.```\n{RESULT}\n```",
        f"```json {RESULT}```",
        f'```json\n{RESULT}\n```\nIt reads:\n```json\n{{"port": 80}}\n```\nand {{"a": ...}}',
        f"A draft:\n```json\n{OTHER}\n```\nOn second thoughts:\n```json\n{RESULT}\n```",
        f"```json\n{RESULT}\n```\nOnce that is mended I would say {OTHER}.",
        f"{RESULT}\n```sh\necho '{RESULT}' > result.json\n```",
        RESULT.replace("\\n", "\n"),
    ],
)
def test_a_result_is_found_among_prose_and_other_code(message):
    assert parse_result("review", message).model_dump() == CHANGES


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("It passes.", 'no object in it has an "outcome"'),
        (f'{{"result": {OTHER}}}', 'no object in it has an "outcome"'),
        (f"{RESULT} or {OTHER}", "several results"),
        (f"```json\n{OTHER}\n```\nNo:\n```json\n{RESULT[:-1]}\n```", "Expecting"),
        (f"I cannot say {OTHER}, so: {RESULT[:-1]}", "Expecting"),
    ],
)
def test_a_message_that_leaves_the_result_in_doubt_is_refused(message, reason):
    with pytest.raises(ValueError, match=reason):
        parse_result("review", message)


def test_an_optional_text_may_be_blank():
    checks = [{"command": "make lint", "passed": True, "output": each} for each in ("", "\n", None)]
    found = parse_result("apply", IMPLEMENTED | {"checks": checks})
    assert [check.output for check in found.checks] == [None] * 3
    [entry] = parse_result("breakdown", task_plan({"key": "a", "id": "t-a", "title": ""})).tasks
    assert entry.title is None
