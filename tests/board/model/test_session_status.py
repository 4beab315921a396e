"""How an agent's status, and signs of life, correct what its hooks recorded."""

from types import SimpleNamespace

import pytest

from agent_board.board.core.times import DAY, HOUR
from agent_board.board.model.session_rows import SessionStatus
from agent_board.board.store.sidecars import new_session
from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.catching_up import observe
from agent_board.hooks.recording.reducer import reduce

HOOK = 1_800_000_000  # When the last hook fired.
BEFORE, AFTER = HOOK - 10, HOOK + 10
QUESTIONS = [{"text": "ls", "note": "", "options": []}]
DIALOG = {"kind": "ask", "id": "r", "request": "permission", "questions": QUESTIONS}
CHILDS = DIALOG | {"owner": "child"}
STOP = {"kind": "turn_end", "text": "Done."}


@pytest.fixture
def status(monkeypatch):
    def after(events, sighting, delay=60):
        session = new_session("script", "s", HOOK)
        for event in ({"kind": "prompt", "text": "Fix the build"}, *events):
            reduce(session, event, HOOK, "/home")
        session["updated"] = HOOK
        observer = SimpleNamespace(observe=lambda _: sighting)
        monkeypatch.setattr(registry, "observer_of", lambda _: observer)
        return SessionStatus(session, observe(session), HOOK + delay)

    return after


@pytest.mark.parametrize(
    ("events", "said", "at", "expected"),
    [
        ([], "idle", AFTER, "none"),  # No transcript shows that the turn began.
        ([], "interrupted", AFTER, "interrupted"),
        ([], "failed", AFTER, "failed"),
        ([], "idle", BEFORE, "running"),
        ([], "failed", BEFORE, "running"),
        ([STOP], "busy", AFTER, "running"),
        ([STOP], "busy", BEFORE, "ended"),
        ([STOP], "idle", AFTER, "ended"),
        ([STOP], "failed", AFTER, "ended"),
    ],
)
def test_only_a_newer_status_changes_the_turn(status, events, said, at, expected):
    assert status(events, {"status": said, "at": at}).session["turn"] == expected


@pytest.mark.parametrize(
    ("events", "sighting", "expected"),
    [
        ([DIALOG], {}, ["permission"]),
        ([DIALOG], {"settled": ["r"]}, []),
        ([DIALOG], {"settled": ["another"]}, ["permission"]),
        ([DIALOG], {"alive": False}, []),
        ([DIALOG], {"status": "busy", "at": AFTER}, []),
        ([DIALOG], {"status": "busy", "at": BEFORE}, ["permission"]),
        ([DIALOG], {"status": "waiting", "at": AFTER}, ["permission"]),
        ([DIALOG], {"status": "interrupted", "at": AFTER}, []),
        ([CHILDS], {"status": "interrupted", "at": AFTER}, ["permission"]),
        ([CHILDS], {"status": "idle", "at": AFTER}, []),
        ([], {"status": "failed", "at": AFTER}, ["error"]),
        ([], {"status": "waiting", "at": AFTER}, ["dialog"]),
        ([], {"status": "waiting", "at": HOOK + 59}, []),  # Its hook may yet come.
    ],
)
def test_a_status_closes_and_raises_requests(status, events, sighting, expected):
    assert [request["kind"] for request in status(events, sighting).requests] == expected


@pytest.mark.parametrize(
    ("sighting", "delay", "working", "over"),
    [
        ({}, HOUR, False, False),
        ({"activeAt": HOOK + HOUR - 60}, HOUR, True, False),
        ({}, DAY, False, True),
        ({"alive": True}, DAY, True, False),
        ({"alive": False}, 1, False, True),
    ],
)
def test_a_sign_of_life_outweighs_silence(status, sighting, delay, working, over):
    found = status([], sighting, delay)
    assert (found.working, bool(found.over_at)) == (working, over)


@pytest.mark.parametrize(("sighting", "unconfirmed"), [({}, True), ({"alive": True}, False)])
def test_time_alone_closes_no_dialog(status, sighting, unconfirmed):
    found = status([DIALOG], sighting, 20 * DAY)
    assert ([r["id"] for r in found.requests], found.unconfirmed) == (["r"], unconfirmed)
