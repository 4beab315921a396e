"""One session, and what it changed, as lines of text."""

from __future__ import annotations

from agent_board.board.core.diffs import line_kind
from agent_board.board.views.text import paint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.language import Words
    from agent_board.board.view_types import Cell, Changes, SessionDetail

_LINE_STYLES = {"added": "green", "removed": "red", "hunk": "cyan", "same": ""}


def painted(lines: Iterator[Cell], *, colour: bool) -> str:
    return "\n".join(paint(text, style) if colour else text for text, style in lines)


def detail_lines(detail: SessionDetail, words: Words) -> Iterator[Cell]:
    """The newest turn comes last, where a terminal leaves it in view."""
    yield detail["title"], "bold"
    yield " · ".join((detail["place"], detail["agent"], detail["folder"], detail["id"])), "dim"
    yield detail["why"], "yellow" if detail["state"] == "needs" else ""
    yield from detail["remarks"]
    meters = detail["meters"]
    figures = " · ".join(filter(None, (meters["model"], meters["context"], meters["spent"])))
    yield from filter(lambda cell: cell[0], [(detail["activity"], "cyan"), (figures, "dim")])
    for turn in reversed(detail["turns"]):
        if turn["prompt"]:
            yield "", ""
            yield from ((f"> {line}", "cyan") for line in turn["prompt"].split("\n"))
        yield "", ""
        yield f"{detail['agent']} · {turn['time']}", "bold"
        yield (turn["message"], "") if turn["message"] else (words["noMessageYet"], "dim")
        if turn["note"]:
            yield turn["note"], "yellow"


def change_lines(changes: Changes, words: Words, *, patches: bool) -> Iterator[Cell]:
    yield changes["summary"], "bold"
    yield from ((note, "yellow") for note in changes["notes"])
    for file in changes["files"]:
        status = words[f"status.{file['status']}"]
        heading = f"{file['path']}  {status}  +{file['added']} -{file['removed']}"
        if patches:
            yield "", ""
        yield heading, "bold" if patches else ""
        if file["note"]:
            yield f"  {file['note']}", "yellow"
        if patches and file["patch"]:
            yield from patch_lines(file["patch"])


def patch_lines(patch: str) -> Iterator[Cell]:
    return ((line, _LINE_STYLES[line_kind(line)]) for line in patch.split("\n"))
