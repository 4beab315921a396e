import json

import pytest

from agent_board.board.core.parsing import json_bytes, parse_json


@pytest.mark.parametrize(
    "value",
    [{"é": ["修正 😀", '"\\\n\0', 1798883331.0, 10**30, None]}, {"\udc80": "\\\ud83d cut é"}],
    ids=["any text", "half a pair"],
)
def test_written_json_reads_back_the_same(value):
    written = json_bytes(value)
    assert parse_json(written) == json.loads(written.decode()) == value


def test_half_a_pair_can_be_replaced_for_programs_that_refuse_one():
    assert json_bytes(["é\ud83d"], errors="replace").decode() == '["é?"]'


def test_deep_nesting_is_written():
    text = b"[" * 250 + b"]" * 250
    assert json_bytes(json.loads(text)) == text
