"""Short ways to make a session say things, and to read the board at another time."""

import json
import time
from pathlib import Path

from agent_board.board.core.sessions import session_name
from agent_board.board.language import Words
from agent_board.board.reader import Reading
from agent_board.board.store.sidecars import Sidecar
from agent_board.hooks.agents.shared.registry import observe

MODES = {"codex": ["--codex-event"], "claude": ["--agent-status", "--agent", "claude"]}


class Session:
    def __init__(self, home, agent="claude", session_id="session-one", cwd=None, env=None):
        self.home, self.agent, self.id, self.env = home, agent, session_id, env or {}
        self.cwd = str(cwd or home.project)
        folder = ".claude/projects/p" if agent == "claude" else ".codex/sessions/2027/01/02"
        self.transcript = home.path / folder / f"{session_id}.jsonl"
        self.sidecar = Path(Sidecar(home.paths, session_name(agent, session_id)).path)

    def fire(self, name, **fields):
        origin = {"session_id": self.id, "cwd": self.cwd, "transcript_path": str(self.transcript)}
        payload = {"hook_event_name": name, **origin, **fields}
        assert self.home.call(*MODES[self.agent], stdin=payload, env=self.env).stderr == ""
        return self

    def prompt(self, text="Fix the login bug"):
        return self.fire("UserPromptSubmit", prompt=text)

    def stop(self, message="All fixed.", **fields):
        return self.fire("Stop", last_assistant_message=message, **fields)

    def end(self, reason="other"):
        return self.fire("SessionEnd", reason=reason)

    def ask(self, command="make deploy", **fields):
        return self.fire(
            "PermissionRequest", tool_name="Bash", tool_input={"command": command}, **fields
        )

    def report(self, title="Ship it", *steps, **fields):
        report = {"title": title, **({"steps": steps} if steps else {}), **fields}
        self.home.call("--codex-report", "--agent", self.agent, "--session", self.id, stdin=report)
        return self

    def write_transcript(self, *rows):
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        with self.transcript.open("a") as file:
            file.writelines(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)


def board_at(home, now, days=None, lang="en", project=None):
    return Reading(home.paths, Words(lang), observe, now, project).document(days)


def board_after(home, seconds, **options):
    return board_at(home, time.time() + seconds, **options)


def journal(home):
    """The lines without their times."""
    files = sorted(home.progress.parent.glob("progress-journal-*.md"))
    return [
        line[21:] for path in files for line in path.read_text().splitlines() if line[:2] == "- "
    ]


def titles(rows):
    return [row["title"] for row in rows]
