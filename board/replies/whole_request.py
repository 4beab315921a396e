"""A request as the person must see it before allowing it: nothing clipped, masked or unseen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_board.board.core.invisible import visible, visible_line

if TYPE_CHECKING:
    from collections.abc import Sequence

    from agent_board.board.view_types import Part, PartKind, Scope, WholeRequest


def part(kind: PartKind, label: str, text: str) -> Part:
    return {"kind": kind, "label": visible_line(label), "text": visible(text)}


def whole_request(
    card_id: str, folder: str, parts: list[Part], scopes: Sequence[Scope] = (), unseen: object = ()
) -> WholeRequest:
    """`unseen` is whatever else an approval must not outlive."""
    from hashlib import sha256  # It loads OpenSSL, which listing the cards does not need.

    token = sha256(ascii((card_id, folder, parts, scopes, unseen)).encode()).hexdigest()[:16]
    text = "\n".join(map(plain, parts))
    folder = visible_line(folder)
    return {"folder": folder, "text": text, "token": token, "parts": parts, "scopes": list(scopes)}


def plain(part: Part) -> str:
    """Text under a label is indented, so that none of its lines can pass for another label."""
    kind, label, text = part["kind"], part["label"], part["text"]
    if not label:
        return text
    if kind == "text" and "\n" not in text:
        return f"{label}: {text}"
    if kind == "command":
        text = "$ " + text.replace("\n", "\n  ")
    heading = f"{label}:" if kind in ("text", "markdown") else label
    if not text:
        return heading
    lines = text if kind == "text" else text.removesuffix("\n")
    return heading + f"\n{lines}".replace("\n", "\n  ")
