"""A request as the person must see it before allowing it: nothing clipped, masked or unseen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from typing_extensions import TypedDict

from agent_board.board.core.invisible import visible, visible_line

PartKind = Literal["text", "command", "markdown", "diff"]


class Part(TypedDict):
    kind: PartKind
    label: str  # one line, or ""; for a diff, the file and what happens to it
    text: str  # for a diff, unified hunks, or "" if there is nothing to compare


class Scope(TypedDict):
    """A wider way to allow than this once."""

    id: str
    label: str
    detail: str  # lines that say what it lets through, and for how long


@dataclass(frozen=True)
class WholeRequest:
    folder: str
    text: str  # the parts, in plain form
    token: str  # names exactly this card, all that is here, and the files as they are now
    parts: list[Part]
    scopes: list[Scope]


def part(kind: PartKind, label: str, text: str) -> Part:
    return {"kind": kind, "label": visible_line(label), "text": visible(text)}


def whole_request(
    card_id: str, folder: str, parts: list[Part], scopes: Sequence[Scope] = (), unseen: object = ()
) -> WholeRequest:
    """`unseen` is whatever else an approval must not outlive."""
    from hashlib import sha256  # It loads OpenSSL, which listing the cards does not need.

    token = sha256(ascii((card_id, folder, parts, scopes, unseen)).encode()).hexdigest()[:16]
    text = "\n".join(map(plain, parts))
    return WholeRequest(visible_line(folder), text, token, parts, list(scopes))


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
