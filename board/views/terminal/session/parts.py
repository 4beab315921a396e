"""The lines of a session's screen."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from agent_board.board.language import Words
from agent_board.board.listing import gist_of
from agent_board.board.views.terminal.drawing.diff_lines import counts, patch_lines
from agent_board.board.views.terminal.drawing.lines import (
    MUTED,
    Line,
    fit,
    key_cap,
    one_line_of,
    shortened,
    spread,
    width_of,
    wrapped,
)
from agent_board.board.views.terminal.meters import session_line
from agent_board.board.views.terminal.session.turns import OpenSession
from agent_board.board.views.terminal.summary import SECTIONS, STATE_STYLES, place_cells

if TYPE_CHECKING:
    from agent_board.board.live.state import LiveCard
    from agent_board.board.replies.directing import Controls
    from agent_board.board.view_types import ChangedFile, Changes, SessionDetail

FILE_MARK = ("━━ ", "blue")
PROMPT_LINES = 3
_SHOWN_INSTRUCTIONS = 3
_SETTLED = ("delivered", "taken-back")


def header(detail: SessionDetail, elsewhere: int, words: Words, width: int) -> list[Line]:
    """`elsewhere` counts the cards of other sessions."""
    heading, mark, style = SECTIONS[detail["state"]]
    state: Line = [(f"  {mark} {words[heading]}", f"bold {style}")]
    others = [(f"  {words.say('othersNeed', n=elsewhere)}", "yellow")] if elsewhere else []
    room = width - width_of(others)
    agent, why = [(f" · {detail['agent']}", MUTED)], [(f" · {detail['why']}", MUTED)]
    origin = [*place_cells(detail["place"], room - width_of(agent)), *agent]
    if width_of(origin + why) <= room:
        origin += why
    return [
        spread([(detail["title"], "bold")], state, width),
        spread(origin, others, width),
        *session_line(detail["meters"], width),
    ]


def tabs(session: OpenSession, *, in_diff: bool, where: Line, words: Words, width: int) -> Line:
    def tab(key: str, is_shown: bool) -> Line:
        return [(f" {words[key]} ", "bold reverse blue" if is_shown else MUTED)]

    changes = session.changes if in_diff else session.newest_changes
    summary = [(f" {changes['summary']}", MUTED)] if changes else []
    left = [*tab("tab.message", not in_diff), *tab("tab.changes", in_diff), *summary]
    return spread(left, where, width)


def prompt_lines(prompt: str, width: int) -> Iterator[Line]:
    for number, line in enumerate(prompt.split("\n")):
        yield from wrapped(line, MUTED, width, [("  " if number else "❯ ", "bold magenta")])


def file_list(changes: Changes, words: Words, width: int) -> Iterator[Line]:
    for file in changes["files"]:
        numbers = [(" ", ""), *_facts(file, words)]
        path = shortened(file["path"], max(8, width - width_of(numbers)))
        yield spread([(path, "")], numbers, width)


def change_lines(changes: Changes, words: Words, width: int) -> Iterator[Line]:
    for note in changes["notes"]:
        yield from wrapped(note, "yellow", width)
    if not changes["files"]:
        yield from wrapped(changes["summary"], MUTED, width)
    if len(changes["files"]) > 1:
        widths = (width_of([(file["path"], ""), *_facts(file, words)]) for file in changes["files"])
        yield from file_list(changes, words, min(width, max(widths) + 3))
    for file in changes["files"]:
        yield []
        first, *rest = wrapped(
            file["path"], "bold", width - width_of(_facts(file, words)) - 2, [FILE_MARK]
        )
        yield [*first, ("  ", ""), *_facts(file, words)]
        yield from rest
        if file["note"]:
            yield from wrapped(file["note"], "yellow", width)
        yield from patch_lines(file["patch"], width)


def size_of(changes: Changes) -> int:
    return sum(len(file["patch"]) + 100 for file in changes["files"])


def card_lines(cards: list[LiveCard], words: Words, width: int) -> list[Line]:
    lines = []
    for number, card in enumerate(cards[:3]):
        mark, style = ("! ", "bold red") if card["kind"] == "stuck" else ("? ", "bold yellow")
        keys: Line = []
        if state := card["reply"]["state"]:
            keys += [("  ", ""), (words[f"receipt.{state}"], STATE_STYLES[state])]
        if "yes" in card["actions"] and card["reply"]["open"]:
            keys += [("  ", ""), *key_cap("y", words["hint.yes"])]
        if not number:
            keys += [("  ", ""), *key_cap("Tab", words["hint.card"])]
        lines.append(spread([(mark, style), (gist_of(card), style)], keys, width))
    return lines


def outbox_lines(controls: Controls, width: int) -> list[Line]:
    """The instructions that are on their way, and the latest one even if it has arrived."""
    outbox = controls["outbox"]
    shown = [each for each in outbox if each["state"] not in _SETTLED or each is outbox[-1]]
    lines = []
    for each in shown[-_SHOWN_INSTRUCTIONS:]:
        text = [("→ ", "magenta"), (one_line_of(each["text"][:width]), MUTED)]
        lead = fit(text, min(width // 3, width_of(text)))
        style = STATE_STYLES[each["state"]]
        lines += wrapped(each["message"], style, width, [*lead, ("  ", "")])
    return lines


def writing_lines(controls: Controls | None, mode: str, words: Words, width: int) -> list[Line]:
    title: Line = [(words["instruction"], "bold")]
    if not controls:
        return [title]
    send = controls["send"]
    for each in send["modes"] if send["can"] and len(send["modes"]) > 1 else ():
        title += [
            ("  ", ""),
            (f" {each['label']} ", "bold reverse blue" if each["id"] == mode else MUTED),
        ]
    hint = wrapped(send["hint"], MUTED if send["can"] else "red", width) if send["hint"] else []
    return [fit(title, width), *hint]


def _facts(file: ChangedFile, words: Words) -> Line:
    label = words[f"status.{file['status']}"]
    status = [] if file["status"] == "changed" else [(f"{label} ", MUTED)]
    return [*status, *counts(file["added"], file["removed"])]
