"""The installed hook commands, as the agents run them."""

import itertools
import json
from collections.abc import Callable, Iterator

from benchmarks.boards import Filler
from benchmarks.measure import Result, check_hooks_ran, fresh_home, peak_megabytes, ratio, seconds
from tests.support.drive import Session
from tests.support.installed import Installed, capture
from tests.support.sandbox import Home

Payload = dict[str, object]
TOOL_CALL_LIMIT, EVENT_LIMIT = 1.8, 3.5
TOOL_CALLS = {
    "codex": ("exec-tools", "cat README.md"),
    "claude": ("print-edit-bash-failure", "cat app.py"),
}
FINAL_MESSAGE = (
    "## Summary\n\nThe export now streams rows, so memory stays flat.\n\n"
    + "- Changed `export.py` to write each page as it arrives, and added a test for it\n" * 6
    + "\nAll 212 tests pass. Two formats are possible for the dates. Which one should I use?"
)


class Hooks:
    def __init__(self, home: Home, agent: str) -> None:
        self.home = home
        self.installed = Installed(home, agent)
        self.session = Session(home, agent)
        name, command = TOOL_CALLS[agent]
        self.tool_call = [payload for payload in capture(agent, name) if command in str(payload)]
        self.time({"hook_event_name": "UserPromptSubmit", "prompt": "Speed up the export"})

    def stdin(self, payload: Payload) -> bytes:
        origin = {"cwd": self.session.cwd, "transcript_path": str(self.session.transcript)}
        return json.dumps({"session_id": self.session.id, **payload, **origin}).encode()

    def time(self, *payloads: Payload) -> float:
        """Every handler of these events, less those that wait in the background."""
        return sum(
            seconds(self.home, command, self.stdin(payload))
            for payload in payloads
            for command in self.installed.commands(payload)
            if "--await-reply" not in command
        )

    def tool_call_ratio(self, runs: int = 101, **changes: object) -> float:
        payloads = [
            {**payload, "session_id": self.session.id, **changes} for payload in self.tool_call
        ]
        return ratio(self.home, lambda: self.time(*payloads), runs)


def run() -> Iterator[Result]:
    for agent in TOOL_CALLS:
        with fresh_home() as home:
            Filler(home).sessions(20)
            hooks = Hooks(home, agent)
            usual = hooks.tool_call_ratio()
            yield Result(f"{agent}: all hooks of one tool call", usual, limit=TOOL_CALL_LIMIT)
            last = hooks.tool_call[-1]
            peak = peak_megabytes(home, hooks.installed.commands(last)[0], hooks.stdin(last))
            yield Result(f"{agent}: the same, memory", peak, "MB", 15)
            yield from _other_events(hooks, agent)
            check_hooks_ran(home)
        with fresh_home() as home:
            Filler(home).sessions(5000)
            hooks = Hooks(home, agent)
            yield Result(
                f"{agent}: a tool call, 5,000 tasks",
                hooks.tool_call_ratio(),
                limit=round(usual * 1.15, 2),
            )
            if agent == "codex":
                yield from _large_inputs(hooks)
            check_hooks_ran(home)


def _turns() -> Callable[[], dict[str, Payload]]:
    """The events of a whole session, a new one each time."""
    numbers = itertools.count()

    def session() -> dict[str, Payload]:
        plan = [
            {"step": text, "content": text, "status": "completed"} for text in ("Read", "Write")
        ]
        events: dict[str, Payload] = {
            "SessionStart": {"source": "startup"},
            "UserPromptSubmit": {"prompt": "Make the export stream its rows"},
            "PermissionRequest": {"tool_name": "Bash", "tool_input": {"command": "make test"}},
            "PostToolUse": {"tool_input": {"plan": plan, "todos": plan}},
            "Stop": {"last_assistant_message": FINAL_MESSAGE},
            "SessionEnd": {"reason": "other"},
        }
        origin = {"session_id": f"session-{next(numbers)}"}
        return {name: {"hook_event_name": name, **origin, **own} for name, own in events.items()}

    return session


def _event_ratio(hooks: Hooks, name: str, new_session: Callable[[], dict[str, Payload]]) -> float:
    def timed() -> float:
        events = new_session()
        events["PostToolUse"]["tool_name"] = (
            "update_plan" if hooks.session.agent == "codex" else "TodoWrite"
        )
        hooks.time(
            *itertools.takewhile(lambda payload: payload is not events[name], events.values())
        )
        # An event's handlers run side by side, so the agent waits for the slowest.
        stdin, commands = hooks.stdin(events[name]), hooks.installed.commands(events[name])
        return max(
            seconds(hooks.home, command, stdin)
            for command in commands
            if "--await-reply" not in command
        )

    return ratio(hooks.home, timed, runs=15)


def _other_events(hooks: Hooks, agent: str) -> Iterator[Result]:
    new_session = _turns()
    for name in new_session():
        label = "a plan update" if name == "PostToolUse" else name
        yield Result(f"{agent}: {label}", _event_ratio(hooks, name, new_session), limit=EVENT_LIMIT)


def _large_inputs(hooks: Hooks) -> Iterator[Result]:
    new_session = _turns()
    yield Result(
        "codex: a plan update, 5,000 tasks", _event_ratio(hooks, "PostToolUse", new_session)
    )
    yield Result(
        "codex: a tool call with 20 MB of output",
        hooks.tool_call_ratio(7, tool_response="line\n" * 3_400_000),
    )
    row = {
        "timestamp": "2026-01-01T00:00:00Z",
        "type": "response_item",
        "payload": {"text": "x" * 2000},
    }
    for _ in range(250):
        hooks.session.write_transcript(*[row] * 1000)
    for name in ("Stop", "PermissionRequest"):
        yield Result(f"codex: {name}, 500 MB transcript", _event_ratio(hooks, name, new_session))
