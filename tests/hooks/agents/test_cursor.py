"""Cursor cannot be run offline, so these payloads follow its documentation."""

import json
import time

import pytest

from agent_board.board.store.sidecars import read_sessions
from tests.support.configured import Configured
from tests.support.drive import titles
from tests.support.installed import outline
from tests.support.mcp_client import with_client

EMAIL = "person@example.org"
PROMPT = "Fix the date parser"
QUESTION = "Which date format should I keep?"
CLAUDE_EVENTS = {
    "sessionStart": "SessionStart",
    "beforeSubmitPrompt": "UserPromptSubmit",
    "stop": "Stop",
    "sessionEnd": "SessionEnd",
}


class Conversation:
    def __init__(self, home, configs=("cursor",), conversation_id="one"):
        self.home, self.id = home, conversation_id
        self.hooks = {config: Configured(home, config) for config in configs}

    def fire(self, event, **fields):
        """What the hooks printed. Cursor appends the payload to a command as a here-document."""
        payload = {
            "conversation_id": self.id,
            "generation_id": "generation",
            "hook_event_name": event,
            "cursor_version": "3.27.0",
            "workspace_roots": [str(self.home.project)],
            "user_email": EMAIL,
            "transcript_path": None,
            **fields,
        }
        printed = ""
        for config, hooks in self.hooks.items():
            name = CLAUDE_EVENTS.get(event) if config == "claude" else event
            for command in hooks.matching(name, payload):
                script = f"{command} <<'END'\n{json.dumps(payload)}\nEND"
                env = {"CURSOR_USER_EMAIL": EMAIL, "CLAUDE_CODE_SESSION_ATTENDED": "1"}
                done = hooks.run(script, b"", env)
                assert (done.returncode, done.stderr) == (int(event == "preToolUse"), b"")
                printed += done.stdout.decode()
        return printed

    def board_after(self, event, **fields):
        assert self.fire(event, **fields) == ""
        return outline(self.home.board())


@pytest.mark.parametrize("configs", [["cursor"], ["claude"], ["cursor", "claude"]], ids="+".join)
def test_a_conversation_shows_once_as_cursor_whichever_hooks_run(home, configs):
    cursor = Conversation(home, configs)
    context = json.loads(cursor.fire("sessionStart", session_id="one") or "{}")
    assert ("board_report" in context.get("additional_context", "")) == ("cursor" in configs)
    assert cursor.board_after("beforeSubmitPrompt", prompt=PROMPT) == "W"
    assert cursor.board_after("postToolUse", tool_name="Shell", cwd="/elsewhere") == "W"
    assert cursor.board_after("stop", status="completed") == "w"
    assert cursor.board_after("sessionEnd", reason="user_close") == "D"
    (row,) = home.board()["doneRecently"]
    assert (row["agent"], row["project"], row["title"]) == ("cursor", "project", PROMPT)
    assert not any(EMAIL.encode() in content for content in home.files().values() if content)


def test_a_late_start_does_not_end_the_first_turn(home):
    cursor = Conversation(home)
    cursor.fire("beforeSubmitPrompt", prompt=PROMPT)
    cursor.fire("sessionStart", session_id="one")
    assert outline(home.board()) == "W"


@pytest.mark.parametrize("order", [1, -1])
def test_a_final_question_is_a_card_whether_its_text_or_the_stop_comes_first(home, order):
    cursor = Conversation(home, ["cursor", "claude"])
    cursor.fire("beforeSubmitPrompt", prompt=PROMPT)
    ending = [("afterAgentResponse", {"text": QUESTION}), ("stop", {"status": "completed"})]
    for event, fields in ending[::order]:
        cursor.fire(event, **fields)
    assert [card["text"] for card in home.board()["needs"]] == [QUESTION]
    assert cursor.board_after("sessionEnd", reason="window_close") == "?"


@pytest.mark.parametrize(
    ("event", "fields", "expected"),
    [
        ("stop", {"status": "error"}, "! !"),
        ("stop", {"status": "aborted"}, "w S"),
        ("postToolUseFailure", {"failure_type": "error", "is_interrupt": True}, "w S"),
        ("postToolUseFailure", {"failure_type": "timeout", "is_interrupt": False}, "W S"),
    ],
)
def test_a_turn_that_did_not_complete_is_not_done(home, event, fields, expected):
    cursor = Conversation(home)
    cursor.fire("beforeSubmitPrompt", prompt=PROMPT)
    boards = cursor.board_after(event, **fields), cursor.board_after("sessionEnd", reason="aborted")
    assert " ".join(boards) == expected


@pytest.mark.parametrize("stopped", [True, False])
def test_a_session_that_ends_in_an_error_is_one_stuck_card_with_the_reason(home, stopped):
    cursor = Conversation(home)
    cursor.fire("beforeSubmitPrompt", prompt=PROMPT)
    if stopped:
        cursor.fire("stop", status="error")
    assert cursor.board_after("sessionEnd", reason="error", error_message="Out of credit") == "!"
    assert home.board()["needs"][0]["note"].endswith("Out of credit")


def test_the_permission_hook_neither_allows_nor_blocks_even_without_the_launcher(home):
    cursor = Conversation(home)
    assert cursor.fire("preToolUse", tool_name="MCP:board_report") == ""
    assert read_sessions(home.paths)[0][0]["callingAt"]
    (home.path / home.paths.launcher).unlink()
    assert cursor.fire("preToolUse", tool_name="MCP:board_report") == ""


def test_a_denied_command_is_noted(home):
    cursor = Conversation(home)
    cursor.fire("beforeSubmitPrompt", prompt=PROMPT)
    call = {"tool_name": "Shell", "tool_input": {"command": "make deploy"}}
    cursor.fire("postToolUseFailure", failure_type="permission_denied", **call)
    assert read_sessions(home.paths)[0][0]["denied"] == ["make deploy"]


def test_one_server_reports_to_the_conversation_that_announced_the_call(home):
    first, second = Conversation(home), Conversation(home, conversation_id="two")
    first.fire("beforeSubmitPrompt", prompt=PROMPT)
    second.fire("beforeSubmitPrompt", prompt="Fix the lexer")
    assert first.hooks["cursor"].matching("preToolUse", {"tool_name": "Shell"}) == []

    async def use(client):
        second.fire("preToolUse", tool_name="MCP:board_status")
        first.fire("preToolUse", tool_name="MCP:board_report")
        second.fire("postToolUse", tool_name="Shell")
        await client.call_tool("board_report", {"title": "Parser repair"})

    with_client(home, use, "--agent", "cursor")
    assert sorted(titles(home.board()["working"])) == ["Fix the lexer", "Parser repair"]


@pytest.mark.parametrize("variable", ["CURSOR_VERSION", "COPILOT_PROJECT_DIR"])
def test_claude_code_stays_claude_in_another_agents_environment(home, variable):
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "one", "prompt": PROMPT}
    Configured(home, "claude").send("UserPromptSubmit", payload, {variable: "1"})
    assert [row["agent"] for row in home.board()["working"]] == ["claude"]


def test_a_silent_turn_may_be_waiting_and_the_board_says_so(home, monkeypatch):
    Conversation(home).fire("beforeSubmitPrompt", prompt=PROMPT)
    assert "Nothing needs you" in home.call().stdout
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 120)
    shown = home.call().stdout
    assert ("Nothing needs you" in shown, shown.count("may be waiting for you")) == (False, 2)
    assert "may be waiting for you" in home.call("answer").stdout
