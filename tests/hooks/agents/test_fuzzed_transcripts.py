"""A transcript is another program's private file: it may be cut, replaced or changed."""

import json
import time
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent_board.board.store.sidecars import read_sessions
from agent_board.hooks.agents.shared import catching_up, registry
from agent_board.hooks.agents.shared.transcripts import records_back, records_from
from tests.support.board.person import Person
from tests.support.drive import Session
from tests.support.installed import outline
from tests.support.transcripts import TRANSCRIPTS, dated, lines_of, rows_of

FILES = [
    (path.parent.name, path.stem)
    for path in sorted(TRANSCRIPTS.glob("*/*.jsonl"))
    if registry.transcript_of(path.parent.name)
]
ODD = st.sampled_from([None, 0, -1.5, True, "", "x", [], [None], ["x"], {}, {"type": "text"}])
quickly = settings(
    max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)


def read(agent, path):
    reader = registry.transcript_of(agent)
    return [record for record, _ in records_from(reader, str(path))]


@st.composite
def changed(draw, value):
    """The value with one part, at any depth, replaced or removed."""
    if not (value and isinstance(value, dict | list)) or not draw(st.integers(0, 5)):
        return draw(ODD)
    copy = value.copy()
    key = draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
    if draw(st.integers(0, 4)):
        copy[key] = draw(changed(copy[key]))
    else:
        del copy[key]
    return copy


@pytest.mark.parametrize(("agent", "name"), FILES)
@quickly
@given(data=st.data())
def test_a_cut_transcript_gives_the_records_of_its_whole_rows(tmp_path, agent, name, data):
    path, content = tmp_path / "cut", lines_of(rows_of(agent, name))
    path.write_bytes(content)
    whole = read(agent, path)
    path.write_bytes(content[: data.draw(st.integers(0, len(content)))])
    forwards = read(agent, path)
    backwards = list(records_back(registry.transcript_of(agent), str(path)))[::-1]
    assert (forwards, backwards) == (whole[: len(forwards)], whole[: len(backwards)])
    assert backwards[: len(forwards)] == forwards


@pytest.mark.parametrize(("agent", "name"), FILES)
@quickly
@given(data=st.data())
def test_an_offset_into_a_replaced_transcript_gives_only_its_records(tmp_path, agent, name, data):
    path, content = tmp_path / "replaced", lines_of(rows_of(agent, name))
    path.write_bytes(content)
    offset, whole = data.draw(st.integers(0, 2 * len(content))), read(agent, path)
    found = [each for each, _ in records_from(registry.transcript_of(agent), str(path), offset)]
    assert found == whole[len(whole) - len(found) :]


@pytest.mark.parametrize("agent", ["claude", "codex"])
@settings(quickly, max_examples=300)
@given(data=st.data())
def test_rows_in_unknown_shapes_are_no_fault(home, monkeypatch, agent, data):
    session = Session(home, agent)
    if not session.sidecar.exists():
        session.prompt().write_transcript()
    (stored,) = read_sessions(home.paths)[0]
    rows = dated(rows_of(agent, "whole-turn"), stored["turnAt"] + 1)
    rows = rows[: data.draw(st.integers(1, len(rows)))]
    rows = [data.draw(changed(row)) if data.draw(st.booleans()) else row for row in rows]
    session.transcript.write_bytes(lines_of(rows) + data.draw(st.binary(max_size=20)))
    monkeypatch.setattr(catching_up, "_logged", set())
    catching_up.observe({**stored, "adopted": True}, detailed=True, log_in=home.paths)
    assert not catching_up._logged
    json.dumps(home.board())


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_hook_and_a_row_for_one_ending_make_one_card_in_any_order(home, agent):
    began = time.time() - 10
    rows = dated(rows_of(agent, "whole-turn"), began)
    for count in range(len(rows) + 1):
        session, cards = Session(home, agent, f"session-{count}"), []
        with mock.patch.object(time, "time", return_value=began):
            session.prompt("Build the shop")
        session.write_transcript(*rows[:count])
        cards += Person(home).listed()
        session.stop("Which database should I use?")
        cards += Person(home).listed()
        # The row that ends a turn is written once its hooks have run.
        session.write_transcript(*rows[count:-1], *dated(rows[count:][-1:], time.time()))
        cards += Person(home).listed()
        assert (len(set(cards)), outline(home.board())) == (1, "?")
        session.sidecar.unlink()
        home.progress.unlink()
