"""The lines of a card's request, and of the ways to answer it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Literal

from agent_board.board.core.diffs import line_counts
from agent_board.board.language import Words
from agent_board.board.view_types import Part, WholeRequest
from agent_board.board.views.terminal.drawing.diff_lines import counts, patch_lines
from agent_board.board.views.terminal.drawing.lines import (
    MUTED,
    Line,
    broken,
    fit,
    flowed,
    one_line_of,
    verbatim,
    width_of,
    wrapped,
)
from agent_board.board.views.terminal.drawing.prose_lines import prose_lines
from agent_board.board.views.terminal.keys import DIGITS
from agent_board.board.views.terminal.summary import STATE_STYLES

if TYPE_CHECKING:
    from agent_board.board.live.state import LiveCard


def request_lines(whole: WholeRequest, width: int) -> Iterator[Line]:
    for number, part in enumerate(whole["parts"]):
        if number and part["kind"] == "diff":
            yield []
        yield from _part_lines(part, width)


def choices(card: LiveCard, whole: WholeRequest | None) -> list[tuple[str, str]]:
    """What each digit answers, and what that means: the options, then the wider scopes."""
    if card["reply"]["mustRead"] and not card["reply"]["open"]:
        return []
    scopes = [(each["label"], each["detail"]) for each in whole["scopes"]] if whole else []
    return [*zip(card["options"], card["descriptions"], strict=True), *scopes]


def choice_lines(
    card: LiveCard,
    whole: WholeRequest | None,
    picks: Collection[int],
    width: int,
    show: Literal["all", "labels", "meanings"],
) -> list[Line]:
    """With "meanings", only the choices that have one."""
    lines: list[Line] = []
    plain: list[Line] = []  # Those with nothing to explain can share a line.
    for index, (label, meaning) in enumerate(choices(card, whole)):
        is_wider, lead = index >= len(card["options"]), _lead(card, index, picks)
        style = "bold" if card["reply"]["open"] and not is_wider else ""
        labelled = wrapped(label, style, width, lead)
        if meaning and show != "labels":
            explain = _rule_lines if is_wider else _description_lines
            lines += [*_side_by_side(plain, width), *labelled]
            lines += explain(meaning, width_of(lead), width)
            plain = []
        elif show != "meanings":
            plain += labelled
    return lines + _side_by_side(plain, width)


def answers(
    card: LiveCard, whole: WholeRequest | None, offered: list[Line], words: Words, width: int
) -> list[Line]:
    status, lines = card["reply"], list[Line]()
    if whole and whole["folder"]:
        lines += wrapped(whole["folder"], "", width, [(f"{words['folder']} ", MUTED)])
    lines += offered
    if status["text"]:
        lines.append(fit([("✎ ", "green"), (one_line_of(status["text"]), "")], width))
    if status["hint"]:
        lines += wrapped(status["hint"], STATE_STYLES[status["state"]], width)
    return lines


def _lead(card: LiveCard, index: int, picks: Collection[int]) -> Line:
    status = card["reply"]
    lead: Line = [("• ", MUTED)]
    if status["open"]:
        cap = f" {DIGITS[index]} " if index < len(DIGITS) else "   "
        is_wider = index >= len(card["options"])
        lead = [(cap, "reverse yellow" if is_wider else "bold reverse blue"), (" ", "")]
    if card["multiple"] and status["open"]:
        lead.append(("[x] ", "bold green") if index in picks else ("[ ] ", MUTED))
    elif status["state"] == "kept" and index in status["choices"]:
        lead.append(("✓ ", "bold green"))
    return lead


def _description_lines(text: str, indent: int, width: int) -> list[Line]:
    return wrapped(text, "", width, [(" " * indent, "")])


def _rule_lines(text: str, indent: int, width: int) -> list[Line]:
    """To the character: a space at which a line was wrapped follows the mark."""
    return [
        [("↪".rjust(indent - 1) if number else " " * indent, MUTED), *part]
        for line in text.split("\n")
        for number, part in enumerate(broken([(line, "")], width - indent))
    ]


def _side_by_side(options: list[Line], width: int) -> list[Line]:
    one_line = flowed(options, width)
    return one_line if len(one_line) == 1 else options


def _part_lines(part: Part, width: int) -> Iterator[Line]:
    kind, label, text = part["kind"], part["label"], part["text"]
    named: Line = [(f"{label}  " if label else "", MUTED), (text.expandtabs(4), "")]
    if kind == "diff":
        size = [("  ", ""), *counts(*line_counts(text))] if text else []
        yield from broken([(label, "bold yellow"), *size], width)
        yield from patch_lines(text, width)
    elif kind == "text" and label and "\n" not in text and width_of(named) <= width:
        yield named
    else:
        yield from broken([(label, MUTED)], width) if label else ()
        if kind == "markdown":
            yield from prose_lines(text, width)
        else:
            yield from verbatim(text, width, "bold yellow" if kind == "command" else "")
