"""Sessions from before setup: transcripts that no hook has told the board of."""

import json
import sys
from datetime import UTC, datetime
from itertools import count

from tests.support.transcripts import lines_of

MARCH = datetime(2026, 3, 20, 12, tzinfo=UTC).timestamp()
_numbers = count()


def index_of(home):
    cache = "Library/Caches" if sys.platform == "darwin" else ".cache"
    return home.path / cache / "agent-board/index.sqlite"


def usage(home, *arguments, **options):
    return json.loads(home.call("usage", "--json", *arguments, **options).stdout)


def hits(home, *words, **options):
    return json.loads(home.call("search", "--json", *words, **options).stdout)["hits"]


def ids(home, *words, **options):
    return [hit["id"] for hit in hits(home, *words, **options)]


class Past:
    """Of Claude Code. Each row is a second after the last."""

    def __init__(self, home, session_id="old-one", folder=None, at=MARCH, subagent=""):
        self.id, self.folder, self.at = session_id, folder or home.project, at
        name = f"{session_id}/subagents/{subagent}" if subagent else session_id
        self.path = home.path / f".claude/projects/p/{name}.jsonl"
        self._is_subagent = bool(subagent)

    def write(self, *rows):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(lines_of(rows))
        return self

    def row(self, kind, message, **fields):
        self.at += 1
        row = {"isSidechain": self._is_subagent, "type": kind, "message": message, **fields}
        row |= {"timestamp": datetime.fromtimestamp(self.at, UTC).isoformat(), "gitBranch": "main"}
        return self.write({**row, "cwd": str(self.folder), "sessionId": self.id})

    def asked(self, text):
        return self.row("user", {"role": "user", "content": text})

    def answers(self, block, model="claude-opus-4-6", request=None, **used):
        used = {"input_tokens": 1000, "output_tokens": 100} | used
        message = {"id": request or f"msg_{next(_numbers)}", "model": model, "content": [block]}
        return self.row("assistant", {**message, "usage": used})

    def says(self, text="Done.", **options):
        return self.answers({"type": "text", "text": text}, **options)

    def runs(self, command, output, **result):
        self.answers({"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": command}})
        block = {"tool_use_id": "t", "type": "tool_result", "content": output}
        return self.row("user", {"role": "user", "content": [block]}, toolUseResult=result)

    def creates(self, name, text="hello\n"):
        path = str(self.folder / name)
        return self.runs("", "", type="create", filePath=path, content=text, structuredPatch=[])

    def exits(self, requests, cost, model="claude-opus-4-6", **fields):
        """With the running total of that many requests."""
        used = {"inputTokens": 1000 * requests, "outputTokens": 100 * requests, "costUSD": cost}
        return self.write(
            {"type": "cost-state", "startTime": 1, "modelUsage": {model: used}, **fields}
        )

    def fork(self, home, session_id):
        fork = Past(home, session_id, self.folder, self.at)
        rows = map(json.loads, self.path.read_text().splitlines())
        marks = {"sessionId": session_id, "requestSessionId": self.id}
        return fork.write(*({**row, **marks} for row in rows if "message" in row))
