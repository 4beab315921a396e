"""Looking at settings that may have comments, and that setup never changes."""

import json
import re
from pathlib import Path
from typing import Any

from agent_board.setup_cmds.editing.draft import Draft

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def setting(draft: Draft, path: Path, *keys: str) -> Any:
    """None if it is not there. A file that does not parse is the agent's to complain about."""
    text = draft.text(path).removeprefix("\ufeff")
    try:
        value = json.loads(_STRING_OR_COMMENT.sub(lambda found: found[1] or " ", text))
    except (ValueError, RecursionError):
        return None
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def json_file(value: object) -> bytes:
    return f"{json.dumps(value, indent=2, ensure_ascii=False)}\n".encode()
