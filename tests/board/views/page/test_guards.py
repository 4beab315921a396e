"""Without the key, or from a foreign Host or Origin, nothing changes and nothing is revealed."""

import json
import stat
from pathlib import Path

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from agent_board.board.live.wire import MAX_CALL_BYTES
from tests.support.page.serving import call, heard_until_closed, request, shake_hands, sign

PRIVATE = "Quarterly-figures"
ADD = json.dumps({"id": 1, "action": "add", "arguments": {"project": "p", "title": "Intruder"}})
LOOK = json.dumps({"id": 2, "action": "look", "arguments": {"view": {}}})
FOREIGN_HOSTS = [
    "board.example",
    "localhost.example",
    "127.0.0.1.example:80",
    "0.0.0.0:80",
    "localhost:80.example",
]


@pytest.fixture
def guarded(home, serve):
    """A server whose board must be the same afterwards."""
    home.call("add", PRIVATE)
    before = home.progress.read_bytes()
    yield serve()
    assert home.progress.read_bytes() == before


def test_it_listens_on_loopback_only(server):
    listening = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


def test_plain_http_gives_no_board_no_key_and_no_cookie(guarded):
    for path in ("/", "/main.js", "/words.json", "/live", "/../access.py", "/%2e%2e/access.py"):
        status, headers, body = request(guarded, path)
        assert status == (200 if path in ("/", "/main.js", "/words.json") else 404)
        assert PRIVATE not in body
        assert guarded.key not in body
        assert "set-cookie" not in headers


def test_no_http_request_may_carry_a_body(guarded):
    for method in ("POST", "PUT", "DELETE", "OPTIONS"):
        assert request(guarded, "/live", method, ADD)[0] == 405


def test_every_response_forbids_framing_foreign_code_and_referrers(server):
    for path, sent in (("/", {}), ("/missing", {}), ("/", {"Host": "board.example"})):
        headers = request(server, path, **sent)[1]
        policy = headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert headers["referrer-policy"] == "no-referrer"


def test_a_foreign_host_is_refused(guarded):
    for host in FOREIGN_HOSTS:
        assert request(guarded, Host=host)[0] == 403
    for host in FOREIGN_HOSTS[:-1]:
        with pytest.raises(InvalidStatus, match="403"):
            guarded.dial(host)


def test_a_foreign_origin_is_refused_even_another_port_of_this_machine(guarded):
    for origin in ("http://board.example", "null", f"http://127.0.0.1:{guarded.port + 1}"):
        assert request(guarded, "/words.json", Origin=origin)[0] == 403
        with pytest.raises(InvalidStatus, match="403"):
            guarded.dial(origin=origin)
    with pytest.raises(InvalidStatus, match="403"):
        guarded.dial(origin=None)


def test_skipping_the_handshake_gets_nothing(guarded):
    for first in (ADD, LOOK, "", "[]", b"\xff", '{"challenge": 1}', "[" * 100_000):
        with guarded.dial() as connection:
            assert heard_until_closed(connection, first, ADD, LOOK) == []


def test_a_wrong_or_replayed_proof_gets_nothing(guarded):
    def greeting(connection, challenge="any"):
        connection.send(json.dumps({"challenge": challenge}))
        return json.loads(connection.recv(60))

    def reflected(challenge):
        with guarded.dial() as other:
            return greeting(other, challenge)["proof"]

    with guarded.dial() as earlier:
        replayed = sign(guarded.key, f"tab {greeting(earlier)['challenge']}")
    for forge in (
        lambda challenge: sign("another key", f"tab {challenge}"),
        lambda _: replayed,
        lambda _: "",
        lambda _: "金鑰",
        reflected,
    ):
        with guarded.dial() as connection:
            proof = json.dumps({"proof": forge(greeting(connection)["challenge"])})
            assert heard_until_closed(connection, proof, ADD, LOOK) == []


def test_the_key_opens_the_board_under_any_local_name_and_port(guarded):
    for host in (None, "localhost:9000", "[::1]:9000", "localhost"):
        with guarded.dial(host) as connection:
            shake_hands(connection, guarded.key)
            assert PRIVATE in str(call(connection, "look", view={})["frame"])


def test_an_oversized_message_ends_the_connection(guarded):
    with guarded.dial() as connection:
        shake_hands(connection, guarded.key)
        heard = heard_until_closed(connection, ADD + " " * MAX_CALL_BYTES)
        assert not any("id" in message for message in heard)


def test_a_bad_call_gets_an_error_and_the_connection_lives(guarded):
    with guarded.dial() as connection:
        shake_hands(connection, guarded.key)
        assert call(connection, "refresh")["error"] == "no such action"
        assert "title" in call(connection, "add", project="p")["error"]
        assert "days" in call(connection, "history", days=10**9)["error"]
        assert "gone" in call(connection, "archive", key="../progress")["error"]
        late = call(connection, "reply", card_id="0" * 16, choices=[0], text="", token="")
        assert late["result"]["state"] == "stale"


def test_an_allow_without_the_whole_request_is_refused(demo):
    with demo.dial() as connection:
        shake_hands(connection, demo.key)
        needs = call(connection, "look", view={})["frame"]["lists"]["needs"]["shown"]
        card_id = next(card["id"] for card in needs if card["source"] == "permission")
        allow = {"card_id": card_id, "choices": [0], "text": ""}
        assert call(connection, "reply", **allow, token="")["result"]["state"] == "stale"
        token = call(connection, "whole_request", card_id=card_id)["result"]["token"]
        assert call(connection, "reply", **allow, token=token)["result"]["state"] == "delivered"


def test_the_key_is_in_no_log_and_only_in_private_files(home, server):
    assert server.key not in server.printed
    folder = Path(home.paths.data, "page")
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}
