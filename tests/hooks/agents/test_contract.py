"""The adapters' contract. That mypy enforces it is checked by .ci/check_contract.py."""

import json
from pathlib import Path

import pytest

from agent_board.hooks.agents import conformance
from agent_board.hooks.agents.claude import evidence
from agent_board.hooks.agents.shared import registry
from tests.support.drive import Session
from tests.support.installed import outline
from tests.support.setup import setup

PARTS = ("events", "borrowed", "evidence", "live_evidence", "identity", "replies", "waiting")


@pytest.mark.parametrize("part", PARTS)
def test_mypy_is_shown_every_part_that_is_on_disk(part):
    on_disk = set(Path(conformance.__file__).parent.glob(f"*/{part}.py"))
    assert {Path(module.__file__) for module in getattr(conformance, part.upper())} == on_disk


def test_no_kind_of_part_is_left_out_here():
    assert {name.lower() for name in vars(conformance) if name.isupper()} == set(PARTS)


def test_an_adapters_fault_shows_in_doctor_while_json_works_and_writes_nothing(home, monkeypatch):
    def observe(session):
        raise KeyError("status")

    def faults():
        return json.loads(home.call("doctor", "--json").stdout)["adapterFaults"]

    setup(home, "claude")
    Session(home).prompt().ask()
    assert faults() == []
    monkeypatch.setattr(evidence, "observe", observe)
    monkeypatch.setattr(registry, "_logged", set())
    before = home.files()
    assert outline(home.board()) == "?"
    assert home.files() == before
    assert faults() == ["claude: KeyError: 'status'"]
    assert "not understood: claude: KeyError" in home.call("doctor").stdout
