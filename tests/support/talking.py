"""A Claude Code session whose hooks and transcript tell the same story."""

import time

from tests.support.drive import Session
from tests.support.transcripts import dated


class Talking(Session):
    def __init__(self, home, session_id="session-one", cwd=None):
        super().__init__(home, "claude", session_id, cwd)

    def row(self, kind, content, at=None, stop_reason=None, **fields):
        message = {"id": "m", "model": "claude-opus", "content": content}
        message |= {"stop_reason": stop_reason, "usage": {"input_tokens": 1200}}
        row = {"type": kind, "message": message, **fields}
        self.write_transcript(*dated([row], at or time.time() - 0.002))
        return self

    def asked(self, text, at=None):
        return self.prompt(text).row("user", text, at)

    def says(self, text):
        return self.row("assistant", [{"type": "text", "text": text}])

    def calls(self, command):
        call = {"type": "tool_use", "id": command, "name": "Bash", "input": {"command": command}}
        return self.row("assistant", [call])

    def ends(self, text):
        return self.row("assistant", [{"type": "text", "text": text}], None, "end_turn").stop(text)

    def writes(self, path, text):
        """With its Write tool."""
        hunk = {"oldStart": 1, "oldLines": 1, "newStart": 1, "newLines": 1}
        result = {"type": "create", "filePath": str(path), "content": text, "structuredPatch": []}
        if path.exists():
            lines = [f"-{path.read_text().strip()}", f"+{text.strip()}"]
            result |= {"type": "update", "structuredPatch": [{**hunk, "lines": lines}]}
        path.write_text(text)
        block = {"type": "tool_result", "tool_use_id": "write"}
        return self.row("user", [block], toolUseResult=result)
