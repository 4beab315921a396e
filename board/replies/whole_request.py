"""A request as the person must see it before allowing it: nothing clipped, masked or unseen."""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from agent_board.board.core.invisible import visible


@dataclass(frozen=True)
class WholeRequest:
    folder: str
    text: str
    token: str  # names exactly this card, folder and text


def whole_request(card_id: str, folder: str, text: str) -> WholeRequest:
    token = sha256(ascii((card_id, folder, text)).encode()).hexdigest()[:16]
    return WholeRequest(visible(folder).replace("\n", "⟨U+000A⟩"), visible(text), token)


def describe_call(detail: dict[str, Any]) -> str:
    """The tool's name, then each argument: text as it is, since escapes would hide its shape."""
    given = detail.get("input")
    fields = list(given.items()) if isinstance(given, dict) else [("input", given)]
    fields += [(name, value) for name, value in detail.items() if name not in ("tool", "input")]
    lines = [str(detail.get("tool", ""))]
    for name, value in fields:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
        # Indented, so that no line of a value can pass for another argument.
        lines.append(
            f"{name}:" + (f"\n{text}".replace("\n", "\n  ") if "\n" in text else f" {text}")
        )
    return "\n".join(lines)
