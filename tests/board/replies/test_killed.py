"""A kill at any point never loses the person's words, and never sends them twice."""

import json
import time
from pathlib import Path

import pytest

from agent_board.board.language import Words
from agent_board.board.reader import Reading
from agent_board.cli.wiring import live_observer
from tests.support.board.attended import Attended
from tests.support.drive import MODES

WORDS = "Use the blue database"


@pytest.fixture
def session(home, monkeypatch):
    monkeypatch.setattr("agent_board.board.replies.deliveries._RECEIPT_SECONDS", 0)
    return Attended(home, "one")


def letters(home):
    """What the agent will read."""
    paths = sorted(Path(home.paths.requests).glob("*.letter.json"))
    return [json.loads(path.read_text())["message"] for path in paths]


def payload(session, name, **fields):
    origin = {"session_id": "one", "cwd": session.cwd, "transcript_path": str(session.transcript)}
    return {"stdin": {"hook_event_name": name, **origin, **fields}, "env": session.env}


def is_shown_as_lost(session):
    """Once the turn is over, and the agent has had time to read it."""
    paths, later = session.stop().home.paths, time.time() + 120
    cards = Reading(paths, Words("en"), live_observer(paths), later).board.cards
    return any(WORDS in card.note for card in cards)


def read_by_the_agent(session, killer):
    """When its turn ends."""
    assert letters(session.home)
    waiter = *MODES["claude"], "--await-reply"
    return killer.run(session.stop().home, *waiter, **payload(session, "Stop")).printed


def test_a_killed_send_is_listed_and_goes_once_when_repeated(home, session, killer):
    for _ in killer.at_each_change(home, "send", "one", WORDS):
        listed = home.call("send", "one", "--list").stdout
        assert WORDS in listed or not letters(home)
        if "Queued" not in listed:
            home.call("send", "one", WORDS)
        assert len(letters(home)) == 1


def test_a_killed_answer_goes_once_when_repeated(home, session, killer, person):
    session.report("Shop", "- [?] Which database?")
    card = person.card("Which database?")
    for _ in killer.at_each_change(home, "answer", card, "--text", WORDS):
        home.call("answer", card, "--text", WORDS, check=False)
        assert read_by_the_agent(session, killer).count(WORDS) == 1
        assert not letters(home)


def test_a_killed_taking_back_leaves_the_words_queued_or_to_be_had(home, session, killer):
    home.call("send", "one", WORDS)
    short_id = home.call("send", "one", "--list").stdout[:8]
    for _ in killer.at_each_change(home, "send", "one", "--take-back"):
        again = home.call("send", "one", "--take-back", short_id, check=False)
        assert not letters(home)
        assert WORDS in again.stdout or is_shown_as_lost(session)


def test_words_that_a_killed_waiter_took_come_back_on_a_card(home, session, killer):
    home.call("send", "one", WORDS)
    session.stop()
    waiter = *MODES["claude"], "--await-reply"
    for done in killer.at_each_change(home, *waiter, **payload(session, "Stop")):
        assert len(letters(home)) + (WORDS in done.printed) <= 1
        assert letters(home) or WORDS in done.printed or is_shown_as_lost(session)
    assert WORDS in done.printed


def test_words_that_arrived_are_not_called_lost_when_their_hook_is_killed(home, session, killer):
    home.call("send", "one", WORDS)
    (message,) = letters(home)
    session.write_row("user", content=read_by_the_agent(session, killer))
    prompt = payload(session, "UserPromptSubmit", prompt=message)
    for _ in killer.at_each_change(home, *MODES["claude"], **prompt):
        assert not is_shown_as_lost(session)
        assert "Delivered" in home.call("send", "one", "--list").stdout
