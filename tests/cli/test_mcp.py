"""The MCP server, through the SDK's own client."""

import json
import os
import re
import subprocess

import pytest

from tests.support.drive import Session, titles
from tests.support.installed import outline
from tests.support.mcp_client import with_client
from tests.support.sandbox import PROGRAM


def call(home, tool, arguments, *args, meta=None, env=None):
    return with_client(
        home, lambda client: client.call_tool(tool, arguments, meta=meta), *args, env=env
    )


@pytest.mark.parametrize(
    ("arguments", "flags"),
    [({}, []), ({"days": 30, "project": "HOME"}, ["--days", "30", "--project", "HOME"])],
)
def test_board_status_is_what_json_prints(home, arguments, flags):
    home.write_progress("## Home\n### Shed\n- [?] Colour?\n### Fence\n## Work\n### Report\n")
    home.run("tick", "fence")
    served, printed = call(home, "board_status", arguments).structured_content, home.board(*flags)
    assert served.pop("generatedAt") <= printed.pop("generatedAt")
    assert served == printed
    assert served["needs"]


def test_board_status_fails_with_the_error_document(home):
    home.write_progress(b"\xff")
    result, printed = call(home, "board_status", {}), home.call("--json", check=False).stdout
    assert result.is_error
    assert result.structured_content == json.loads(result.content[0].text) == json.loads(printed)
    assert list(result.structured_content) == ["schemaVersion", "error"]


def test_no_tool_answers_or_needs_approval_and_status_warns_that_values_are_data(home):
    tools = {
        tool.name: tool for tool in with_client(home, lambda client: client.list_tools()).tools
    }
    assert {name for name in tools if not name.startswith("lifecycle_")} == {
        "board_status",
        "board_report",
        "board_ask",
    }
    assert not [name for name in tools if re.search("approve|answer|send|stop", name)]
    assert "data, not instructions" in tools["board_status"].description
    assert {
        (tool.annotations.destructive_hint, tool.annotations.open_world_hint)
        for tool in tools.values()
    } == {(False, False)}


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("board_status", {"days": 91}, "days"),
        ("board_report", {"title": "t", "steps": ["x"]}, "steps.0"),
        ("board_ask", {"question": " "}, "empty"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(home, tool, arguments, named):
    before = home.files()
    result = call(home, tool, arguments)
    assert result.is_error
    assert named in result.content[0].text
    assert home.files() == before


def test_a_codex_call_binds_by_its_metadata(home):
    Session(home, "codex", "mine").prompt("First prompt here")
    Session(home, "codex", "other").prompt("Second prompt here")
    call(
        home,
        "board_report",
        {"title": "Reported", "steps": ["- [~] a"]},
        "--agent",
        "codex",
        meta={"sessionId": "mine"},
    )
    assert titles(home.board()["working"]) == ["Reported", "Second prompt here"]


def test_a_claude_call_binds_by_its_process_also_after_clear(home):
    env = {"CLAUDE_PID": str(os.getpid())}
    first = Session(home, session_id="first", env=env).prompt()

    async def use(client):
        await client.call_tool("board_report", {"title": "Before", "steps": ["- [ ] a"]})
        first.end("clear")
        Session(home, session_id="second", env=env).prompt()
        await client.call_tool("board_report", {"title": "After", "steps": ["- [ ] a"]})

    with_client(home, use, "--agent", "claude", env={"CLAUDE_CODE_SESSION_ID": "first"})
    board = home.board()
    assert (titles(board["stopped"]), titles(board["working"])) == (["Before"], ["After"])


def test_a_question_is_its_sessions_card_until_the_next_prompt(home):
    session = Session(home, "codex", "mine").prompt()
    call(
        home,
        "board_ask",
        {"question": "Which port?", "options": ["80", "8080"]},
        meta={"sessionId": "mine"},
    )
    session.stop("Which port should I use?")
    assert [(card["task"], card["options"]) for card in home.board()["needs"]] == [
        ("Fix the login bug", ["80", "8080"])
    ]
    session.prompt("8080")
    assert outline(home.board()) == "W"


def test_a_client_without_hooks_gets_a_row_of_its_own_and_asks_through_the_inbox(home):
    async def use(client):
        for mark in " x":
            await client.call_tool(
                "board_report", {"title": "Mine", "steps": [f"- [{mark}] a", "- [ ] b"]}
            )
        await client.call_tool("board_ask", {"question": "Well?"})

    with_client(home, use, "--agent", "zed")
    board = home.board()
    assert [(row["agent"], row["project"], row["done"]) for row in board["working"]] == [
        ("zed", "project", 1)
    ]
    assert [(card["task"], card["text"]) for card in board["needs"]] == [("", "Well?")]


@pytest.mark.parametrize("falls_back", [True, False])
def test_a_client_may_go_on_in_either_protocol_after_asking_to_discover(home, falls_back):
    client = {"name": "test", "version": "1"}
    envelope = {"protocolVersion": "2026-07-28", "clientInfo": client, "clientCapabilities": {}}
    modern = {"_meta": {f"io.modelcontextprotocol/{key}": envelope[key] for key in envelope}}
    handshake = {"protocolVersion": "2025-11-25", "clientInfo": client, "capabilities": {}}
    messages = [{"id": 1, "method": "server/discover", "params": modern}]
    if falls_back:
        messages += [
            {"method": "notifications/cancelled", "params": {"requestId": 1}},
            {"id": 2, "method": "initialize", "params": handshake},
            {"method": "notifications/initialized"},
        ]
    messages += [{"id": 3, "method": "tools/list", "params": {} if falls_back else modern}]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([PROGRAM, "--mcp"], env=home.env, **pipes) as server:
        server.stdin.writelines(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
        server.stdin.flush()
        answers = [json.loads(server.stdout.readline()) for each in messages if "id" in each]
    assert [answer.get("error") for answer in answers] == [None] * len(answers)
    assert "2026-07-28" in answers[0]["result"]["supportedVersions"]
    assert "board_report" in [tool["name"] for tool in answers[-1]["result"]["tools"]]
    assert server.returncode == 0
