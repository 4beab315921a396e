"""The hooks of Gemini CLI, Copilot CLI, Cursor and OpenCode."""

import itertools
import json
import shlex
from collections.abc import Iterator

from benchmarks.boards import Filler
from benchmarks.hooks import EVENT_LIMIT, FINAL_MESSAGE, TOOL_CALL_LIMIT, Payload
from benchmarks.measure import Result, check_hooks_ran, fresh_home, ratio, seconds
from tests.support.configured import Configured
from tests.support.sandbox import Home


def _each(events: tuple[str, ...], payload: Payload) -> dict[str, Payload]:
    return dict.fromkeys(events, payload)


PROMPT = "Make the export stream its rows"
SHELL = {"tool_input": {"command": "ls"}, "tool_response": {"llmContent": "README.md"}}
COPILOT_SHELL = {"toolName": "bash", "toolArgs": {"command": "ls"}}
# For each agent, the events of a prompt, of one tool call and of a turn's end.
TURNS: dict[str, list[dict[str, Payload]]] = {
    "gemini": [
        {"BeforeAgent": {"prompt": PROMPT}},
        _each(("BeforeTool", "AfterTool"), {"tool_name": "run_shell_command", **SHELL}),
        {"AfterAgent": {"prompt": PROMPT, "prompt_response": FINAL_MESSAGE}},
    ],
    "copilot": [
        {"userPromptSubmitted": {"prompt": PROMPT}},
        _each(("preToolUse", "permissionRequest", "postToolUse"), COPILOT_SHELL),
        {"agentStop": {"stopReason": "end_turn"}},
    ],
    "cursor": [
        {"beforeSubmitPrompt": {"prompt": PROMPT}},
        _each(("preToolUse", "postToolUse"), {"tool_name": "Shell", **SHELL}),
        {"afterAgentResponse": {"text": FINAL_MESSAGE}},
    ],
    "opencode": [
        {"prompt": {"data": {"text": PROMPT}}},
        {"tool": {"data": {}}},
        {"idle": {"data": {"text": FINAL_MESSAGE}}},
    ],
}
MOMENTS = (
    ("a prompt", EVENT_LIMIT),
    ("all hooks of one tool call", TOOL_CALL_LIMIT),
    ("a turn's end", EVENT_LIMIT),
)


class Hooks:
    def __init__(self, home: Home, agent: str) -> None:
        self._home = home
        self._agent = agent
        self._sessions = itertools.count()
        if agent == "opencode":
            home.run("setup", agent)
        else:
            self._configured = Configured(home, agent)

    def time(self, moment: int) -> float:
        """Play a new session up to that moment, and time only the moment."""
        session = f"session-{next(self._sessions)}"
        times = [
            sum(self._fire(session, *event) for event in events.items())
            for events in TURNS[self._agent][: moment + 1]
        ]
        return times[-1]

    def _fire(self, session: str, event: str, own: Payload) -> float:
        folder = str(self._home.project)
        common = {"hook_event_name": event, "session_id": session, "cwd": folder}
        origin = {
            "gemini": common,
            "copilot": {"sessionId": session, "cwd": folder, "timestamp": 1798883331375},
            "cursor": {
                "hook_event_name": event,
                "conversation_id": session,
                "workspace_roots": [folder],
            },
            "opencode": {**common, "args": []},
        }
        payload = {**origin[self._agent], **own}
        stdin = json.dumps(payload).encode()
        return sum(
            seconds(self._home, command, stdin) for command in self._commands(event, payload)
        )

    def _commands(self, event: str, payload: Payload) -> list[str]:
        if self._agent == "opencode":  # Its plugin starts the launcher.
            return [
                f"exec {shlex.quote(self._home.paths.launcher)} --agent-status --agent opencode"
            ]
        return self._configured.matching(event, payload)


def run() -> Iterator[Result]:
    for agent in TURNS:
        with fresh_home() as home:
            Filler(home).sessions(20)
            hooks = Hooks(home, agent)
            for moment, (name, limit) in enumerate(MOMENTS):
                measured = ratio(home, lambda h=hooks, m=moment: h.time(m), runs=21)
                yield Result(f"{agent}: {name}", measured, limit=limit)
            check_hooks_ran(home)
