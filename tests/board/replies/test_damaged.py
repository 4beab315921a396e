"""A damaged record of a request or a reply costs that record, and never the board."""

import json
from pathlib import Path
from random import Random

import pytest

from tests.support.faults.mutations import damaged


@pytest.fixture
def records(host, home, person):
    """A reply that is on its way, and a dialog with a secret in it that is half answered."""
    host.set_status("busy")
    host.report("- [?] Which currency?")
    person.answer(person.card("Which currency?"), "--text", "Euro")
    host.ask_questions("Lint?", "Types?", options=("postgres://al:hunter2pass@db/a", "No"))
    person.answer(person.card("Lint?"), "2")
    return Path(home.paths.requests)


@pytest.mark.parametrize("kind", ["receipt", "request", "options", "answers"])
def test_any_value_in_any_field(home, person, records, kind):
    random, card = Random(1), person.card("Lint?")
    paths = sorted(records.glob(f"*.{kind}.json"))
    for _ in range(25):
        path = random.choice(paths)
        whole = path.read_text()
        version = (record := json.loads(whole)).pop("version")
        path.write_text(json.dumps({"version": version, **damaged(record, random)}))
        assert "Types?" in [each["text"] for each in home.board()["needs"]]
        assert "Types?" in home.call().stdout
        assert card in person.listed()
        assert home.call("answer", card, check=False).returncode in (0, 1)
        path.write_text(whole)


def test_a_kept_answer_that_names_no_option_is_asked_for_again(person, records):
    (path,) = records.glob("*.answers.json")
    path.write_text(path.read_text().replace("[[1]", "[[7]"))
    assert "kept" in person.answer(person.card("Types?"), "2").lower()
