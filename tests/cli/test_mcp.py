"""The MCP tools, mostly through the SDK's own client."""

import json
import os
import re

import pytest

from tests.support.drive import Session, titles
from tests.support.installed import outline
from tests.support.mcp_client import started_server, with_client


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


def test_bad_arguments_are_named_and_change_nothing(home):
    before = home.files()
    with started_server(home) as server:
        for tool, arguments, named in [
            ("board_status", {"days": 91}, "days"),
            ("board_status", {"days": 0}, "days"),
            ("board_report", {}, "title"),
            ("board_report", {"title": 7}, "title"),
            ("board_report", {"title": "\ud800"}, "title"),
            ("board_report", {"title": "t", "state": "ended"}, "state"),
            ("board_report", {"title": "t", "steps": ["x"]}, "steps.0"),
            ("board_ask", {"question": " "}, "empty"),
            ("board_ask", {"question": "Well?", "options": "yes"}, "options"),
            ("board_ask", {"question": "Well?", "options": ["yes", None]}, "options.1"),
            ("lifecycle_submit", {"ticket": "t", "result": []}, "result"),
            ("lifecycle_status", {"acceptance": "perhaps"}, "acceptance"),
            ("board_answer", {}, "Unknown tool"),
        ]:
            result = server.call(tool, **arguments)
            assert result["isError"]
            assert named in result["content"][0]["text"]
    assert home.files() == before


def test_arguments_that_a_model_quoted_or_invented_are_forgiven(home):
    with started_server(home) as server:
        server.call("board_report", title="[1]", steps='["- [~] a"]', context="{}", mood="fine")
        document = server.call("board_status", days="3")["structuredContent"]
    assert [(row["title"], row["step"]) for row in document["working"]] == [("[1]", "a")]
    assert "finished" in document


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
