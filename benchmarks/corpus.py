"""Seeded Claude Code transcripts with the proportions of real ones.

A survey of 609 public sessions found 718 MB, 24,000 messages on 50,000 rows, and most of the bytes
in tools' output. So a session here has about 1.15 MB and 40 messages of two rows each.
"""

import json
import random
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from agent_board.board.core.times import DAY
from tests.support.installed import DATA
from tests.support.sandbox import CHECKOUT, Home

MODELS = ("claude-opus-4-6", "claude-sonnet-4-6", "claude-haiku-4-5-20251001")
_OUTPUT_SIZES = (300, 300, 1500, 1500, 4000, 4000, 12_000, 25_000, 55_000)
_OUTPUT = "@@OUTPUT@@"


def _escaped(text: str) -> bytes:
    return json.dumps(text, ensure_ascii=False)[1:-1].encode()


class Corpus:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._random = random.Random(11)
        self._sentences = [
            json.loads(line)["text"]
            for name in ("english", "chinese", "unseen")
            for line in (DATA / f"endings-{name}.jsonl").read_text().splitlines()
        ]
        code = "".join(path.read_text() for path in sorted(CHECKOUT.glob("board/**/*.py")))
        starts = (self._random.randrange(len(code) - 60_000) for _ in range(40))
        self._outputs = [_escaped(code[at : at + size]) for at in starts for size in _OUTPUT_SIZES]
        self._lines: list[bytes] = []
        self._common: dict[str, Any] = {}
        self._at = 0.0
        self._model = ""
        self._last = Path()
        self.size = 0

    def grow_to(self, size: int) -> None:
        while self.size < size:
            self._session()

    def one_more_turn(self) -> None:
        self._at, self._lines = time.time(), []
        self._turn()
        self._append(self._last)

    def _session(self) -> None:
        """One in five has a subagent, and one in twenty is a fork of the one before."""
        draw, number = self._random.random(), self._random.randrange(25)
        session, before = self._id(), self._common.get("sessionId", "")
        self._model = self._random.choices(MODELS, (6, 3, 1))[0]
        if draw < 0.05 and before:
            mark = f'"sessionId":"{session}","requestSessionId":"{before}"'.encode()
            own = f'"sessionId":"{before}"'.encode()
            self._lines = [line.replace(own, mark) for line in self._lines]
            self._common["sessionId"] = session
        else:
            self._at, self._lines = time.time() - self._random.uniform(1, 180) * DAY, []
            self._common = {"cwd": f"{self._home.path}/code/project-{number}", "sessionId": session}
            self._common |= {"version": "2.1.358", "gitBranch": f"work-{self._id()[:4]}"}
        for _ in range(1 + int(self._random.expovariate(1 / 5))):
            self._turn()
        project = self._home.path / ".claude/projects" / self._common["cwd"].replace("/", "-")
        self._last = project / f"{session}.jsonl"
        self._append(self._last)
        if draw > 0.8:
            main, self._lines = self._lines, []
            self._turn(is_subagent=True)
            self._append(project / session / f"subagents/agent-{self._id()[:8]}.jsonl")
            self._lines = main

    def _append(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            self.size += file.write(b"".join(self._lines))

    def _turn(self, *, is_subagent: bool = False) -> None:
        def row(kind: str, message: dict[str, Any], **fields: Any) -> None:
            self._row({"isSidechain": is_subagent, "type": kind, "message": message, **fields})

        def answer(*blocks: dict[str, Any]) -> None:
            request, usage = self._id(), self._usage()
            for block in blocks:
                is_last = block is blocks[-1]
                message = {"id": f"msg_{request}", "type": "message", "role": "assistant"}
                reason = (
                    ("end_turn" if block["type"] == "text" else "tool_use") if is_last else None
                )
                used = usage if is_last else {**usage, "output_tokens": 2}
                said = {"model": self._model, "content": [block], "stop_reason": reason}
                row("assistant", {**message, **said, "usage": used}, requestId=f"req_{request}")

        row("user", {"role": "user", "content": self._text(250)})
        for _ in range(self._random.randrange(13)):
            call, path = f"toolu_{self._id()}", f"{self._common['cwd']}/src/{self._id()[:3]}.py"
            tool = self._random.choices(("Read", "Edit"), (5, 1))[0]
            use = {"type": "tool_use", "id": call, "name": tool, "input": {"file_path": path}}
            answer({"type": "text", "text": self._text(100)}, use)
            block = {"tool_use_id": call, "type": "tool_result", "content": _OUTPUT}
            result: dict[str, Any] = {"type": "text", "file": {"content": _OUTPUT}}
            if tool == "Edit":
                hunk = {"oldStart": 1, "oldLines": 9, "newStart": 1, "newLines": 9}
                patch = [{**hunk, "lines": ["-total = price", "+total = round(price)"] * 9}]
                result = {"filePath": path, "originalFile": _OUTPUT, "structuredPatch": patch}
                block["content"] = f"The file {path} has been updated."
            row("user", {"role": "user", "content": [block]}, toolUseResult=result)
            self._row({"type": "progress", "data": {"type": "bash_progress", "output": "." * 4000}})
        thought = {"type": "thinking", "thinking": self._text(600), "signature": "s" * 900}
        answer(thought, {"type": "text", "text": self._text(1000)})

    def _row(self, row: dict[str, Any]) -> None:
        self._at += self._random.uniform(0.1, 12)
        stamp = datetime.fromtimestamp(self._at, UTC).isoformat(timespec="milliseconds")
        row = {"parentUuid": self._id(), **row, "uuid": self._id(), **self._common}
        row["timestamp"] = stamp.replace("+00:00", "Z")
        line = json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
        self._lines.append(line.replace(_OUTPUT.encode(), self._random.choice(self._outputs)))

    def _usage(self) -> dict[str, Any]:
        number = self._random.randrange
        written = number(5000)
        hour = written * number(2)
        return {
            "input_tokens": number(1, 40),
            "cache_creation_input_tokens": written,
            "cache_read_input_tokens": number(20_000, 150_000),
            "output_tokens": number(20, 900),
            "cache_creation": {
                "ephemeral_1h_input_tokens": hour,
                "ephemeral_5m_input_tokens": written - hour,
            },
            "service_tier": "standard",
        }

    def _text(self, length: int) -> str:
        """Of about that many characters."""
        text = self._random.choice(self._sentences)
        while len(text) < length * 0.8:
            text += f"\n\n{self._random.choice(self._sentences)}"
        return text

    def _id(self) -> str:
        return f"{self._random.getrandbits(128):032x}"
