"""Real payloads, replayed through the installed config, give the right board after each one."""

import pytest

from tests.support.installed import CAPTURES, Installed, capture, outline

# A replay has no process or transcript, so these are the boards that hooks alone give.
CODEX = {
    "exec-api-error": "- W S",
    "exec-api-error-model-request-hooks": "- W W W S",
    "exec-approval-never": "- W W w D",
    "exec-background-command": "- W W W W W W w D",
    "exec-ephemeral": "- W w D",
    "exec-hook-outputs": "- W W W W W W W W W w w D",
    "exec-mcp": "- W W W W W W ? w D",
    "exec-permission-allow-deny": "- W W ? W W ? ? ? w D",
    "exec-permission-undecided": "- W W ? w D",
    "exec-prompt-blocked": "- W S",
    "exec-resume": "- W w D",
    "exec-sandbox-model-request-hooks": "-" + " W" * 23 + " w D",
    "exec-sigint": "- W w S",
    "exec-sigkill": "- W",
    "exec-tools": "- W W W W W W W W W W w S",
    "tui-api-error": "W",
    "tui-async-question-answered": "- W W W W ? W w D",
    "tui-compact": "- - - W w",
    "tui-ctrl-c": "W w",
    "tui-esc": "W w",
    "tui-esc-during-permission-hook": "W W ? w",
    "tui-no-daemon-queue-quit": "- W w W w w D",
    "tui-permission-hook-allows": "W W ? W w",
    "tui-permission-second-client": "W W ? W w",
    "tui-permission-user-approves": "W W ? W w",
    "tui-permission-user-denies": "W W ? w",
    "tui-request-user-input": "W ? W w",
    "tui-request-user-input-default-mode": "W ? w",
    "tui-resume": "- W w",
    "tui-stop-continue": "W ? w",
    "tui-subagent": "W W W W W W W W W w",
    "tui-type-during-stop-hook": "W ? W w",
}
CLAUDE = {
    "print-api-error": "- W ! !",
    "print-api-error-stopfailure-lost": "- W S",
    "print-edit-bash-failure": "-" + " W" * 17 + " w D",
    "print-json-schema": "- W W W W w D",
    "print-permission-unanswered": "- W W W W w D",
    "print-resume-and-fork": "- W w D D WD wD DD",
    "print-stop-continued": "- W w w D",
    "print-subagent": "- W W W W W W W W W w W w D",
    "print-tasks": "-" + " W" * 15 + " D D",
    "print-todowrite": "- W W W W w S",
    "tui-api-errors": "W ! W ! W ! W !",
    "tui-async-rewake-mid-turn": "W W W W W w",
    "tui-background-command": "W W W W w W w",
    "tui-compact-clear-exit": "- - - - - - - W ? D",
    "tui-ctrl-c-during-tool": "W W ? w",
    "tui-esc-during-model-request": "W w",
    "tui-esc-during-tool": "W W ? w",
    "tui-hook-denies": "W W ? W w",
    "tui-idle-then-async-rewake": "- W ? ? W w",
    "tui-kill-9": "W W ?",
    "tui-mcp-elicitation": "W W ? ? W W W W w",
    "tui-mcp-tool": "W W W W w",
    "tui-notification-agent-needs-input": "?",
    "tui-parallel-permissions": "W W ? ? ? ? ? W w",
    "tui-permission-approved": "- W W ? ? ? W w",
    "tui-permission-denied": "W W ? w",
    "tui-permission-denied-with-feedback": "W W ? W w",
    "tui-permission-esc": "W W ? w",
    "tui-plan-approved-by-hook": "W W W W W ? ? ? W w",
    "tui-question-answered": "W W ? ? ? W w",
    "tui-question-esc": "W W ? w",
    "tui-question-hook-answers": "W W ? ? W w",
    "tui-race-hook-allows": "W W ? ? ? W w",
    "tui-race-terminal-approves": "W W ? ? W w",
    "tui-resume-ctrl-c-exit": "- -",
    "tui-second-process-resumes-live-session": "- W w D W W W W w",
    "tui-sigterm": "-",
    "tui-subagent-permission": "W W W W W W W ? ? W w W w",
    "tui-terminal-closed": "-",
}
EXPECTED = {"codex": CODEX, "claude": CLAUDE}


def replay(home, agent, name, until=None, launcher=False):
    hooks = Installed(home, agent, launcher=launcher)
    env = {"CLAUDE_CODE_SESSION_ATTENDED": "0"} if name.startswith("print-") else {}
    for payload in capture(agent, name):
        printed = hooks.fire(payload, env)
        assert bool(printed) == (payload["hook_event_name"] == "SessionStart")
        yield home.board()
        if payload["hook_event_name"] == until:
            return


@pytest.mark.parametrize(("agent", "name"), CAPTURES)
def test_each_event_leaves_the_right_board(home, agent, name):
    assert " ".join(map(outline, replay(home, agent, name))) == EXPECTED[agent][name]


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("codex", "exec-mcp"),
        ("codex", "tui-permission-user-approves"),
        ("claude", "print-resume-and-fork"),
        ("claude", "tui-permission-approved"),
    ],
)
def test_the_launcher_gives_the_same_boards(home, agent, name):
    boards = replay(home, agent, name, launcher=True)
    assert " ".join(map(outline, boards)) == EXPECTED[agent][name]


@pytest.mark.parametrize(
    ("agent", "name", "until", "expected"),
    [
        (
            *("codex", "tui-permission-user-approves", "PermissionRequest"),
            {
                "task": "Write outside",
                "text": "Allow Bash? touch ~/.local/state/esc",
                "note": "May I write outside the project?",
                "options": ["Allow", "Deny"],
            },
        ),
        (
            *("codex", "tui-request-user-input", "PreToolUse"),
            {"text": "Which database?", "options": ["SQLite", "Postgres"]},
        ),
        (
            *("claude", "tui-question-answered", "PermissionRequest"),
            {"text": "Which database should we use?", "options": ["SQLite", "Postgres"]},
        ),
        (
            *("claude", "tui-plan-approved-by-hook", "PermissionRequest"),
            {"text": "Approve the plan?", "options": ["Approve", "Send back"]},
        ),
        (
            *("claude", "print-api-error", None),
            {"kind": "stuck", "note": "API Error: Request rejected (429) · Rate limit reached"},
        ),
        ("claude", "tui-mcp-elicitation", "Elicitation", {"text": "Which port?"}),
    ],
)
def test_a_card_says_what_was_asked(home, agent, name, until, expected):
    *_, board = replay(home, agent, name, until)
    (card,) = board["needs"]
    assert card.items() >= {"agent": agent, "project": "project", **expected}.items()


@pytest.mark.parametrize(
    ("agent", "name", "expected"),
    [
        ("codex", "exec-tools", ("Fix the bug", 1, 2)),
        ("claude", "print-todowrite", ("Write tests", 0, 2)),
    ],
)
def test_plan_tools_give_the_steps(home, agent, name, expected):
    *_, board = replay(home, agent, name)
    assert [(row["step"], row["done"], row["total"]) for row in board["stopped"]] == [expected]
