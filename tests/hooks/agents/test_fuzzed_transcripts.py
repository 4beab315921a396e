"""A transcript is another program's private file: it may be cut, replaced or changed."""

import json
import time
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.board.store.sidecars import read_sessions
from agent_board.hooks.agents.shared import catching_up, registry
from agent_board.hooks.agents.shared.transcripts import records_back, records_from
from tests.support.board.person import Person
from tests.support.drive import Session
from tests.support.faults.kept import KEPT, begin_session, keep, sample_rows
from tests.support.faults.mutations import damaged, examples, fresh_home, seeded
from tests.support.installed import outline
from tests.support.past import Past, ids, usage
from tests.support.transcripts import TRANSCRIPTS, dated, lines_of, rows_of

FILES = [
    (path.parent.name, path.stem)
    for path in sorted(TRANSCRIPTS.glob("*/*.jsonl"))
    if registry.transcript_of(path.parent.name)
]
quickly = examples(25)


def read(agent, path):
    reader = registry.transcript_of(agent)
    return [record for record, _ in records_from(reader, str(path))]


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


def damaged_rows(rows, random):
    return [damaged(row, random) if random.random() < 0.5 else row for row in rows]


@pytest.mark.parametrize("agent", KEPT)
@seeded(100)
def test_rows_in_unknown_shapes_are_no_fault_in_catching_up(home, monkeypatch, agent, random):
    if not read_sessions(home.paths)[0]:
        begin_session(home, agent)
    (stored,) = read_sessions(home.paths)[0]
    rows = sample_rows(agent, random, stored["turnAt"] + 1)
    keep(home, agent, damaged_rows(rows[: random.randint(1, len(rows))], random))
    monkeypatch.setattr(catching_up, "_logged", set())
    catching_up.observe({**stored, "adopted": True}, detailed=True, log_in=home.paths)
    # OpenCode's dialogs are read from its rows, and doctor is told when that cannot be done.
    assert not catching_up._logged or agent == "opencode"
    json.dumps(home.board(), allow_nan=False)


@pytest.mark.parametrize("agent", KEPT)
@seeded(3)
def test_rows_in_unknown_shapes_stop_no_command_and_cost_no_other_session(agent, random):
    with fresh_home() as home:
        Past(home, "bystander").asked("Feed the quokka").says()
        begin_session(home, agent)
        rows = [row for _ in range(6) for row in sample_rows(agent, random, time.time())]
        keep(home, agent, damaged_rows(rows, random))
        assert ids(home, "quokka") == ["bystander"]
        spent = usage(home, "--by", "session")
        assert {row["key"]: row["inputTokens"] for row in spent["rows"]}["bystander"] == 1000
        json.dumps(spent, allow_nan=False)
        for command in ("show one --turns 50", "diff one", "sessions", "search e", "--status"):
            assert "\x1b" not in home.call(*command.split()).stdout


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
