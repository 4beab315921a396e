"""How evidence corrects what the hooks recorded."""

import pytest

from agent_board.board.core.times import DAY, HOUR
from agent_board.board.model.session_rows import SessionStatus
from agent_board.board.store.sidecars import new_session

HOOK = 1_800_000_000  # When the last hook fired.
BEFORE, AFTER = HOOK - 10, HOOK + 10
DIALOG = {"id": "r", "kind": "permission", "owner": "", "at": HOOK}
CHILDS = DIALOG | {"owner": "child"}


def status(evidence, requests=(), turn="running", delay=60):
    recorded = {"turn": turn, "turnAt": HOOK, "updated": HOOK, "requests": list(requests)}
    return SessionStatus(new_session("any", "s", HOOK) | recorded, evidence, HOOK + delay)


@pytest.mark.parametrize(
    ("recorded", "said", "at", "expected"),
    [
        ("running", "idle", AFTER, "interrupted"),
        ("running", "interrupted", AFTER, "interrupted"),
        ("running", "failed", AFTER, "failed"),
        ("running", "idle", BEFORE, "running"),
        ("running", "failed", BEFORE, "running"),
        ("ended", "busy", AFTER, "running"),
        ("ended", "busy", BEFORE, "ended"),
        ("ended", "idle", AFTER, "ended"),
        ("ended", "failed", AFTER, "ended"),
    ],
)
def test_only_newer_evidence_changes_the_turn(recorded, said, at, expected):
    assert status({"status": said, "at": at}, turn=recorded).turn == expected


@pytest.mark.parametrize(
    ("recorded", "evidence", "expected"),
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
def test_evidence_closes_and_raises_requests(recorded, evidence, expected):
    assert [request["kind"] for request in status(evidence, recorded).requests] == expected


@pytest.mark.parametrize(
    ("evidence", "delay", "working", "over"),
    [
        ({}, HOUR, False, False),
        ({"activeAt": HOOK + HOUR - 60}, HOUR, True, False),
        ({"status": "busy", "at": AFTER}, HOUR, True, False),
        ({}, DAY, False, True),
        ({"alive": True}, DAY, False, False),
        ({"alive": False}, 1, False, True),
    ],
)
def test_a_sign_of_life_outweighs_silence(evidence, delay, working, over):
    found = status(evidence, delay=delay)
    assert (found.working, bool(found.over_at)) == (working, over)
