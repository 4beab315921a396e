"""Usage windows: taking them from a status line or a transcript, and saying how old they are."""

import json
import os
import socket
import time
from pathlib import Path

import pytest

from agent_board.board.core.times import DAY, HOUR, MINUTE, clock_time
from agent_board.board.live.machines.checking import Checker
from agent_board.board.live.state import empty_state, merged
from tests.support.drive import Session
from tests.support.metered import MeteredClaude, live_state, percentages, status_on, status_with
from tests.support.transcripts import dated

CLAUDES = {"CLAUDE_PROJECT_DIR": "/p"}
SOON, LATER = int(time.time()) + 3 * HOUR, int(time.time()) + 3 * DAY


def stored(home):
    return {p: (p.stat().st_ino, p.read_text()) for p in Path(home.paths.data).glob("accounts/*")}


def codex_reads(session, percent, at, resets_at=SOON, **limit):
    window = {"used_percent": percent, "window_minutes": 300, "resets_at": resets_at}
    event = {"type": "token_count", "info": None, "rate_limits": {"primary": window, **limit}}
    session.write_transcript(*dated([{"type": "event_msg", "payload": event}], at))


def test_two_config_folders_are_two_accounts(home):
    MeteredClaude(home).requests(100).refreshes_status((28.999999999999996, SOON), (13, LATER))
    assert percentages(home) == {"claude": [29, 13]}
    MeteredClaude(home, "two", ".work").requests(100).refreshes_status((100, SOON), (85, LATER))
    assert percentages(home) == {"claude ~/.claude": [29, 13], "claude ~/.work": [100, 85]}
    short, long = live_state(home)["accounts"][1]["windows"]
    resets = f"resets {clock_time(SOON, time.time())}"
    assert short == {"length": "5h", "percent": 100, "resets": resets, "colour": "red"}
    assert (long["length"], long["colour"]) == ("7d", "yellow")


def test_an_idle_session_neither_renews_its_reading_nor_replaces_a_newer_one(home):
    then = time.time() - HOUR
    idle = MeteredClaude(home).requests(100, at=then)
    idle.refreshes_status((10, SOON), (13, LATER))
    before = stored(home)
    idle.row(type="system", subtype="local_command").refreshes_status((10, SOON), (13, LATER))
    assert stored(home) == before
    assert live_state(home)["accounts"][0]["asOf"] == f"as of {clock_time(then, time.time())}"

    busy = MeteredClaude(home, "two").requests(100)
    busy.refreshes_status((42, SOON), (14, LATER))
    before = stored(home)
    idle.refreshes_status((10, SOON), (13, LATER))
    busy.requests(200).refreshes_status((42, SOON), (14, LATER))
    assert stored(home) == before
    assert live_state(home)["accounts"][0]["asOf"] == ""


def test_a_new_request_renews_an_unchanged_reading_and_may_lower_it(home):
    session = MeteredClaude(home).requests(100, at=time.time() - HOUR)
    session.refreshes_status((10, SOON), (13, LATER))
    session.requests(100, at=time.time() - MINUTE).refreshes_status((10, SOON), (13, LATER))
    assert live_state(home)["accounts"][0]["asOf"] == ""
    session.requests(100).refreshes_status((2, SOON - HOUR), (1, LATER))  # after `/login`
    assert percentages(home) == {"claude": [2, 1]}


def test_without_a_transcript_only_a_later_reading_is_taken(home):
    session = MeteredClaude(home)
    for given, kept in ((10, 10), (20, 20), (10, 20)):
        session.refreshes_status((given, SOON), (13, LATER))
        assert percentages(home) == {"claude": [kept, 13]}


def test_a_window_that_has_reset_has_no_figure_and_then_its_account_goes(home):
    session, past = MeteredClaude(home).requests(100), int(time.time()) - 5
    session.refreshes_status((100, past), (13, LATER))
    short, _ = live_state(home)["accounts"][0]["windows"]
    assert (short["percent"], short["colour"]) == (None, "dim")
    assert short["resets"].startswith("has reset")
    session.requests(100).refreshes_status((100, past), (13, past))
    assert percentages(home) == {}


def test_codexs_newest_reading_of_each_limit_counts_even_from_a_closed_session(home):
    older, newer = (Session(home, "codex", name).prompt() for name in ("older", "newer"))
    codex_reads(older, 10, time.time() - HOUR)
    codex_reads(newer, 30, time.time() - 9, limit_id="codex")
    codex_reads(newer, 5, time.time() - 8, limit_id="codex_mini", limit_name="Mini")
    codex_reads(newer, "much", time.time() - 7)
    newer.stop().end()
    assert percentages(home) == {"codex": [30], "codex Mini": [5]}


@pytest.mark.parametrize("env", [{}, CLAUDES])
def test_status_waits_for_no_input_and_takes_none_from_a_terminal(home, env):
    expected = home.call("--status").stdout
    for ours, theirs in (os.pipe()[::-1], [end.detach() for end in socket.socketpair()]):
        with open(ours, "wb", buffering=0) as sink, open(theirs, "rb") as source:
            assert status_on(home, source, env=env) == expected
            sink.write(b'{"rate_limits": {')
            assert status_on(home, source, env=env) == expected
    ours, theirs = os.openpty()
    with open(ours, "wb", buffering=0) as keyboard, open(theirs, "rb") as terminal:
        keyboard.write(b"typed ahead\n")
        assert status_on(home, terminal, env=env) == expected
        assert terminal.readline() == b"typed ahead\n"


def test_status_leaves_a_shell_loops_input_alone(home):
    assert status_with(home, b"shop\nblog\n", "--project", "api")[1] == b"shop\nblog\n"


def test_bad_input_a_damaged_file_and_a_disabled_run_leave_the_line_as_it_is(home):
    session = MeteredClaude(home).requests(100)
    good, line = session.status_input((42, SOON), (13, LATER)), home.call("--status").stdout
    nonsense = session.status_input((float("nan"), SOON), (13, 1e30))
    for bad in (["rate_limits"], {"rate_limits": 1}, good | {"transcript_path": "\0"}, nonsense):
        assert status_with(home, json.dumps(bad).encode())[0] == line
    status_with(home, json.dumps(good).encode(), env={"AGENT_BOARD_DISABLE": "1"})
    assert stored(home) == {}
    session.refreshes_status((42, SOON), (13, LATER))
    (path,) = stored(home)
    path.write_text(path.read_text().replace('"at":', '"at":"x","was":'))
    assert percentages(home) == {}
    session.refreshes_status((42, SOON), (13, LATER))
    assert percentages(home) == {"claude": [42, 13]}


def test_another_machines_accounts_are_checked_and_named_after_it(home):
    MeteredClaude(home).requests(100).refreshes_status((42, SOON), (13, LATER))
    frame, checker = json.loads(json.dumps(live_state(home))), Checker("box", "box ")
    window = frame["accounts"][0]["windows"][0]
    window["resets"] = "soon\x1b[2J"
    (account,) = merged(empty_state(), checker.frame(frame))["accounts"]
    assert (account["name"], account["windows"][0]["resets"]) == ("box:claude", "soon")
    for change in ({"percent": 10**9}, {"percent": 42, "colour": "blink"}):
        window |= change
        with pytest.raises(ValueError, match="windows"):
            checker.frame(frame)


def test_a_later_releases_file_is_not_overwritten(home):
    session = MeteredClaude(home).requests(100)
    session.refreshes_status((42, SOON), (13, LATER))
    (path,) = stored(home)
    path.write_text('{"version": 99}')
    session.refreshes_status((43, SOON), (13, LATER))
    assert path.read_text() == '{"version": 99}'
