"""Codex's daemon API is experimental. When it is missing or different, the terminal answers."""

import json
import tempfile
import threading
from pathlib import Path

import pytest
from websockets.sync.server import unix_serve

from agent_board.hooks.agents.shared.payloads import permission
from agent_board.hooks.recording.recorder import record

WAITING = {"thread": {"status": {"type": "active", "activeFlags": ["waitingOnApproval"]}}}


@pytest.fixture
def socket(home):
    with tempfile.TemporaryDirectory(prefix="ab-") as folder:
        event = permission("Bash", {"command": "make"})
        place = {"session": "one", "attended": True, "transcript": f"{folder}/sessions/one.jsonl"}
        record(home.paths, "codex", event | place)
        Path(folder, "app-server-control").mkdir()
        yield f"{folder}/app-server-control/app-server-control.sock"


@pytest.fixture
def serve(socket):
    """A daemon that replies to each call as told. Returns the answers that it is given."""
    servers, answers = [], []

    def start(reply, *requests):
        def talk(connection):
            for message in map(json.loads, connection):
                if reply == "hang up":
                    return
                if "result" in message:
                    answers.append(message)
                elif "id" in message and reply:
                    connection.send(json.dumps({"id": message["id"], **reply}))
                if message.get("method") == "thread/resume":
                    for number, request in enumerate(requests):
                        connection.send(json.dumps({"id": number, **request}))

        servers.append(unix_serve(talk, socket))
        threading.Thread(target=servers[0].serve_forever, daemon=True).start()
        return answers

    yield start
    for server in servers:
        server.shutdown()


def test_a_missing_daemon_leaves_the_card_to_the_terminal(socket, person):
    assert "terminal" in person.refused(person.card("make", answerable=False), "deny")


@pytest.mark.parametrize(
    "reply",
    [None, "hang up", {"error": {"message": "no such method"}}, {"result": {"thread": "reshaped"}}],
    ids=["silent", "hanging up", "refusing", "reshaped"],
)
def test_a_changed_daemon_leaves_the_card_to_the_terminal(serve, person, reply):
    serve(reply)
    assert "terminal" in person.refused(person.card("make", answerable=False), "deny")


@pytest.mark.parametrize(
    ("method", "thread", "command"),
    [
        ("item/renamed", "one", "sh -c make"),
        ("item/commandExecution/requestApproval", "two", "sh -c make"),
        ("item/commandExecution/requestApproval", "one", "sh -c 'make clean'"),
    ],
)
def test_a_request_that_is_not_the_cards_own_is_never_answered(
    serve, person, method, thread, command
):
    request = {"method": method, "params": {"threadId": thread, "command": command}}
    answers = serve({"result": WAITING}, request)
    assert "Answer in its terminal" in person.refused(person.card("make"), "deny")
    assert answers == []


def test_neither_of_two_requests_that_look_the_same_is_answered(serve, person):
    params = {"threadId": "one", "command": "sh -c make"}
    request = {"method": "item/commandExecution/requestApproval", "params": params}
    answers = serve({"result": WAITING}, request, request)
    assert "look the same" in person.refused(person.card("make"), "deny")
    assert answers == []
