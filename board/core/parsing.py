"""Reading and writing JSON, at a price that a hook can pay."""

from __future__ import annotations

import jiter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse_json(data: bytes) -> Any:
    """Raises ValueError. jiter imports in a tenth of the time that `json` takes."""
    try:
        return jiter.from_json(data.removeprefix(b"\xef\xbb\xbf"))
    except ValueError:
        if b"\\ud" not in data.lower():
            raise
    # JavaScript cuts strings inside surrogate pairs, and only `json` accepts the half.
    import json

    return json.loads(data)


def json_bytes(value: object, errors: str = "backslashreplace") -> bytes:
    """Compact UTF-8. `errors` is for half a surrogate pair; by default it reads back the same."""
    try:
        return jiter.to_json(value)
    except (UnicodeEncodeError, RecursionError):  # jiter goes no deeper than 200 levels.
        import json

        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors=errors)
