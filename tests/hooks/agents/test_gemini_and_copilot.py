"""Real payloads, replayed through the installed config, give the right board after each one."""

import json
import subprocess
import sys

import pytest

from tests.support.configured import Configured
from tests.support.installed import DATA, capture, outline

# A replay has no process or transcript, so these are the boards that hooks alone give.
GEMINI = {
    "headless-api-error": "- W S",
    "headless-default-model-shell-env": "- W W W W W w D",
    "headless-mcp-allowed-by-user-policy": "- W W W w D",
    "headless-resume": "- W w D",
    "headless-todos-context-continue": "- W W W w W w S",
    "tui-api-error": "W !",
    "tui-clear": "- - W w",
    "tui-continue": "W w W w",
    "tui-edit-permission": "W W ? W w",
    "tui-hook-answers-by-deny": "W ? w",
    "tui-interrupt-model": "W",
    "tui-interrupt-tool": "W W ? W",
    "tui-mcp-tool": "W W ? W w",
    "tui-permission-allowed": "W W ? W w",
    "tui-permission-refused": "W W ?",
    "tui-plan-approval": "W ? ? W w D",
    "tui-plan-mode": "W W ? W w",
    "tui-question-answered": "W ? ? W w",
    "tui-question-dismissed": "W ? ?",
    "tui-quit": "- - -",
    "tui-subagent": "W W W W W W W w",
    "tui-terminal-closed": "- -",
    "tui-todos": "W W ? W w",
    "tui-topic": "W W W w",
}
COPILOT = {
    "headless-allow-all-and-mcp": "- W W W W W W W w D",
    "headless-api-error": "- W W S",
    "headless-context-allow-continue": "- W W W W W W w W w D",
    "headless-resume": "- W w D",
    "tui-hook-allows": "W W W W w",
    "tui-interrupt-model": "W",
    "tui-permission-allowed": "- W W W ? W w",
    "tui-permission-refused": "W W W ?",
    "tui-question-answered": "W ? ? W w",
    "tui-quit": "-",
}
EXPECTED = {"gemini": GEMINI, "copilot": COPILOT}
CAPTURES = [
    (agent, path.stem)
    for agent in EXPECTED
    for path in sorted((DATA / "captures" / agent).iterdir())
]
COPILOTS_VARIABLES = {"COPILOT_PROJECT_DIR": "/home/dev/project", "COPILOT_CLI": "1"}


def replay(home, agent, name, configs=None, until=None, launcher=False):
    """The board after each event that was captured from one of the configs."""
    hooks = {config: Configured(home, config, launcher=launcher) for config in configs or [agent]}
    env = COPILOTS_VARIABLES if agent == "copilot" else {}
    for line in capture(agent, name):
        if line["config"] in hooks:
            printed = hooks[line["config"]].send(line["event"], line["payload"], env)
            is_start = line["event"].lower() == "sessionstart"
            assert bool(printed) == (is_start and line["config"] == agent)
            yield home.board()
        if line["event"] == until:
            return


@pytest.mark.parametrize(("agent", "name"), CAPTURES)
def test_each_event_leaves_the_right_board(home, agent, name):
    assert " ".join(map(outline, replay(home, agent, name))) == EXPECTED[agent][name]


@pytest.mark.parametrize(
    ("agent", "name"), [("gemini", "tui-permission-allowed"), ("copilot", "tui-permission-allowed")]
)
def test_the_launcher_gives_the_same_boards(home, agent, name):
    boards = replay(home, agent, name, launcher=True)
    assert " ".join(map(outline, boards)) == EXPECTED[agent][name]


@pytest.mark.parametrize(
    ("agent", "name", "text", "options"),
    [
        ("gemini", "tui-permission-allowed", "Allow Shell? touch a.txt", ["Allow", "Deny"]),
        ("gemini", "tui-edit-permission", "Allow Edit? /home/dev/project/c.txt", ["Allow", "Deny"]),
        ("gemini", "tui-mcp-tool", "Allow MCP? board/note", ["Allow", "Deny"]),
        ("gemini", "tui-todos", "Allow WriteTodos? Set 2 todo(s)", ["Allow", "Deny"]),
        ("gemini", "tui-plan-approval", "Approve the plan?", ["Approve", "Send back"]),
        ("gemini", "tui-question-answered", "Which database?", ["SQLite", "Postgres"]),
        ("copilot", "tui-permission-allowed", "Allow bash? touch a.txt", ["Allow", "Deny"]),
        ("copilot", "tui-question-answered", "Which database?", ["SQLite", "Postgres"]),
    ],
)
def test_a_card_says_what_was_asked(home, agent, name, text, options):
    until = "Notification" if agent == "gemini" else "notification"
    *_, board = replay(home, agent, name, until=until)
    (card,) = board["needs"]
    assert (card["agent"], card["text"], card["options"]) == (agent, text, options)


def test_geminis_plan_card_shows_the_plan_file(home):
    (home.path / "plan.md").write_text("Rewrite the tokenizer")
    hooks = Configured(home, "gemini")
    for line in capture("gemini", "tui-plan-approval")[:2]:
        hooks.send(line["event"], line["payload"], {"GEMINI_PLANS_DIR": str(home.path)})
    assert [card["note"] for card in home.board()["needs"]] == ["Rewrite the tokenizer"]


def test_geminis_title_is_the_prompt_without_the_start_up_context(home):
    *_, board = replay(home, "gemini", "headless-todos-context-continue")
    assert [(row["title"], row["step"]) for row in board["stopped"]] == [
        ("fix the bug", "Read code")
    ]


@pytest.mark.parametrize(
    ("configs", "expected"),
    [(["claude"], "- W W W w"), (["copilot", "claude"], "- - W W W W W W ? W w w")],
)
def test_copilot_shows_once_as_itself_through_claudes_hooks(home, configs, expected):
    boards = list(replay(home, "copilot", "tui-permission-allowed", configs))
    assert " ".join(map(outline, boards)) == expected
    assert [row["agent"] for row in boards[-1]["waiting"]] == ["copilot"]


def test_copilots_form_is_a_card_for_each_field(home):
    hooks, (prompt, *_) = Configured(home, "copilot"), capture("copilot", "tui-question-answered")
    hooks.send(prompt["event"], prompt["payload"])
    fields = {
        "db": {"type": "string", "title": "Database", "oneOf": [{"const": "a", "title": "SQLite"}]},
        "extras": {"type": "array", "items": {"type": "string", "enum": ["Cache", "Search"]}},
        "seed": {"type": "boolean", "title": "Seed it?"},
    }
    form = {"message": "Before I begin", "requestedSchema": {"properties": fields}}
    hooks.send("preToolUse", {**prompt["payload"], "toolName": "ask_user", "toolArgs": form})
    assert {card["text"]: card["options"] for card in home.board()["needs"]} == {
        "Database": ["SQLite"],
        "extras": ["Cache", "Search"],
        "Seed it?": ["Yes", "No"],
    }


@pytest.mark.parametrize(("agent", "result"), [("gemini", "AfterTool"), ("copilot", "postToolUse")])
def test_another_calls_result_leaves_a_commands_card_open(home, agent, result):
    *_, board = replay(home, agent, "tui-permission-refused")
    lines = capture(agent, "tui-permission-allowed")
    other = next(line["payload"] for line in lines if line["event"] == result)
    Configured(home, agent).send(result, other)
    assert outline(home.board()) == outline(board) == "?"


@pytest.mark.parametrize("agent", ["gemini", "copilot"])
def test_an_ordinary_tool_call_starts_one_hook_that_imports_nothing_slow(home, agent):
    hooks, name = Configured(home, agent), "tui-permission-allowed"
    list(replay(home, agent, name, until="AfterTool" if agent == "gemini" else "postToolUse"))
    calls = [line for line in capture(agent, name) if "tool" in line["event"].lower()]
    ((command, payload),) = (
        (command, line["payload"])
        for line in calls
        for command in hooks.matching(line["event"], line["payload"])
    )
    script = (
        f"import sys; sys.path += {sys.path}\n"
        "from agent_board.hooks.handling import Call, Paths, run_hook\n"
        "run_hook(Call(Paths(*sys.argv[1:4]), sys.argv[4:], 1)); print(*sys.modules)"
    )
    folders = (home.paths.data, home.paths.config, home.paths.progress)
    arguments = command.rpartition("/launcher")[2].split()
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", script, *folders, *arguments],
        input=json.dumps(payload),
        env=home.env,
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stderr == ""
    assert f"agent_board.hooks.agents.{agent}.events" in done.stdout.split()
    assert not {"re", "json", "typing", "collections"} & set(done.stdout.split())


@pytest.mark.parametrize("configs", [["copilot"], ["claude"], ["copilot", "claude"]], ids="+".join)
@pytest.mark.parametrize(
    "keys", [("sessionId", "hookEventName"), ("session_id", "hook_event_name")], ids=lambda k: k[0]
)
def test_vs_codes_chat_is_one_row_whichever_hooks_it_loads(home, configs, keys):
    """VS Code cannot be run offline, so these payloads follow its documentation."""
    transcript = home.path / "storage/GitHub.copilot-chat/transcripts/one.jsonl"
    transcript.parent.mkdir(parents=True)
    common = {"timestamp": "2027-01-02T10:30:00.000Z", "cwd": str(home.project)}
    message = {"type": "assistant.message", "data": {"content": "Which format should I keep?"}}
    transcript.write_text(json.dumps({**message, **common}) + "\n")
    hooks, boards = {config: Configured(home, config, launcher=False) for config in configs}, []
    for name, copilots_name, fields in [
        ("SessionStart", "sessionStart", {"source": "new"}),
        ("UserPromptSubmit", "userPromptSubmitted", {"prompt": "Fix the date parser"}),
        ("PostToolUse", "postToolUse", {"tool_name": "editFiles", "tool_input": {"files": []}}),
        ("Stop", "agentStop", {"stop_hook_active": False}),
    ]:
        payload = {**common, keys[0]: "one", keys[1]: name, "transcript_path": str(transcript)}
        for config in configs:
            hooks[config].send(name if config == "claude" else copilots_name, payload | fields)
        boards.append(home.board())
    assert " ".join(map(outline, boards)) == "- W W ?"
    (card,) = boards[-1]["needs"]
    assert (card["agent"], card["task"]) == ("copilot", "Fix the date parser")
