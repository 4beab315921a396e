"""A tool call in one form for all agents. Each agent's `calls.py` fills it in."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from agent_board.board.replies.routes import Dialog

T = TypeVar("T")


class MismatchError(Exception):
    """An edit does not fit its file. The text is the key of the message that says how."""


class Edit(NamedTuple):
    path: str  # absolute, or from the call's folder
    # From the file's text ("" if there is no file) to its new text. None deletes the file.
    apply: Callable[[str], str] | None
    asked: str = ""  # what the agent asked for, as hunks, for when it cannot be applied
    moved_to: str = ""
    readable: Callable[[str], str] = str  # the form in which the two texts are compared


class Offer(NamedTuple):
    """A wider way to allow a call. Its label and its effects are keys of messages."""

    id: str
    label: str
    effects: list[tuple[str, str]]  # each with the rule, folder or file that it is about
    grant: Any  # what the agent is sent, in its own terms


class ToolCall:
    """An adapter takes out the arguments that it understands. All that it leaves are shown."""

    command = plan = reason = ""

    def __init__(self, tool: str, arguments: dict[str, Any], context: dict[str, Any]) -> None:
        self.tool, self.arguments = tool, arguments
        self.context = context  # what the agent says of the call, beside its arguments
        self.edits: list[Edit] = []
        self.offers: list[Offer] = []

    def take(self, name: str, kind: type[T], default: T | None = None) -> T:
        """Raises TypeError for an argument of another type, or a missing one with no default."""
        value = self.arguments.pop(name, default)
        if not isinstance(value, kind):
            raise TypeError(name)
        return value


Describe = Callable[[ToolCall, Dialog], None]


def call_of(dialog: Dialog, describe: Describe) -> ToolCall:
    """A call that is not shaped as its adapter expects is shown argument by argument."""
    call = _as_stored(dialog.detail)
    try:
        describe(call, dialog)
    except (LookupError, TypeError, ValueError, AttributeError):
        return _as_stored(dialog.detail)
    return call


def _as_stored(detail: dict[str, Any]) -> ToolCall:
    given = detail.get("input")
    return ToolCall(
        str(detail.get("tool", "")),
        dict(given) if isinstance(given, dict) else {"input": given},
        {name: value for name, value in detail.items() if name not in ("tool", "input", "offers")},
    )
