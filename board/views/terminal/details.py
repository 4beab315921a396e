"""The lines that describe the selected entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_board.board.language import Words
from agent_board.board.views.terminal.drawing.lines import (
    MUTED,
    Line,
    fit,
    flowed,
    joined,
    key_cap,
    key_line,
    wrapped,
)
from agent_board.board.views.terminal.entries import ListEntry
from agent_board.board.views.terminal.hits import found_lines
from agent_board.board.views.terminal.keys import BY_ACTION, DIGITS
from agent_board.board.views.terminal.preview import Preview
from agent_board.board.views.terminal.summary import place_cells

if TYPE_CHECKING:
    from agent_board.board.live.state import LiveCard
    from agent_board.board.view_types import ListedRow

_STEP_MARKS = {
    "done": ("✓", "green"),
    "doing": ("●", "cyan"),
    "running": ("●", "cyan"),
    "todo": ("○", MUTED),
    "waiting": ("?", "yellow"),
    "blocked": ("!", "red"),
    "cancelled": ("×", MUTED),
}


def subject(entry: ListEntry, request: list[Line] | None, width: int, *, snug: bool) -> list[Line]:
    """What the entry is, or asks. An Allow waits until all of this has been on screen.

    With `snug` there are few lines to spare.
    """
    listed, card = entry.listed, entry.card
    if entry.is_group:
        members = [[*_origin(each, width), (f"  {each['task']}", "")] for each in entry.cards]
        error = wrapped(entry.cards[0]["note"] or "", "bold red", width)
        return [*error, [], *(fit(member, width) for member in members)]
    lines = wrapped(entry.title, "bold", width) if entry.title else []
    lines.append(_origin(listed, width))
    lines = [fit(line, width) for line in (flowed(lines, width) if snug else lines)]
    remarks = [line for text, style in listed["remarks"] for line in wrapped(text, style, width)]
    lines += flowed(remarks, width)
    gap: list[Line] = [] if snug else [[]]
    if entry.hit:
        lines += found_lines(entry.hit, width)
    elif card and request is not None:
        lines += [*gap, *request]
    elif card and card["kind"] == "stuck":
        lines += [*gap, *wrapped(card["note"] or "", "bold red", width)]
    elif card:
        part = [(f"{card['part']}  ", "yellow")] if card["part"] else []
        lines += [*gap, *wrapped(card["text"], "bold yellow", width, part)]
        lines += wrapped(card["note"], "", width) if card["note"] else []
    return lines


def background(entry: ListEntry, preview: Preview, words: Words, width: int) -> list[Line]:
    if entry.is_group:
        return []
    listed = entry.listed
    lines: list[Line] = []
    for action in listed["denied"][-1:] if entry.card else ():
        lines += wrapped(words.say("denied", action=action), "red", width)
    steps, said, prompt = step_lines(listed, words, width), list[Line](), list[Line]()
    if listed["message"] and not (entry.card and entry.card["text"] == listed["message"]):
        title = heading(words["lastMessage"])
        if entry.opens_session(zoomed=False):
            title += [("   ", ""), *key_cap("Enter", words["hint.open.whole"])]
        said = [[], title, *preview.lines(entry, width)]
    if listed["prompt"] not in ("", entry.title):
        prompt = [[], heading(words["latestPrompt"]), *wrapped(listed["prompt"], "", width)]
    return lines + (steps + prompt + said if entry.section == "working" else said + steps + prompt)


def heading(text: str) -> Line:
    return [(text, f"bold {MUTED}")]


def step_lines(listed: LiveCard | ListedRow, words: Words, width: int) -> list[Line]:
    """With the task's notes above them. A card has already shown the one that is its own."""
    shown = str(listed.get("note") or "")
    notes = [line for n in listed["notes"] if n not in shown for line in wrapped(n, "", width)]
    lines: list[Line] = [[], heading(words["field.notes"]), *notes] if notes else []
    lines += [[], heading(words["steps"])] if listed["steps"] else []
    for (status, text), note in zip(listed["steps"], listed["stepNotes"], strict=True):
        mark, style = _STEP_MARKS.get(status, _STEP_MARKS["todo"])
        look = MUTED if status in ("done", "cancelled") else ""
        lines += wrapped(text, look, width, [(f"{mark} ", style)])
        lines += wrapped(note, MUTED, width, [("  ", "")]) if note else []
    return lines


def hints(entry: ListEntry | None, digits: int, words: Words, width: int, *, zoomed: bool) -> Line:
    """The keys that apply to the entry, as many as fit."""
    names = (["back", "read_on"] if zoomed else []) + _actions(entry, zoomed=zoomed)
    keys = {"pick": f"1-{min(len(DIGITS), digits)}".removesuffix("-1")}
    caps = [
        key_cap(keys.get(name) or BY_ACTION[name.partition(".")[0]].cap, words[f"hint.{name}"])
        for name in (*names, "search", "add", "history", "quit")
    ]
    return key_line(caps, key_cap("?", words["hint.help"]), width)


def empty_board(project: str | None, words: Words, width: int) -> list[Line]:
    if project:
        return [[], *wrapped(words.say("emptyProject", project=project), "", width, [(" ", "")])]
    lines: list[Line] = [[], [(f" {words['empty']}", "bold")], []]
    for command, hint in (
        ("agent-board setup", "hintSetup"),
        ("agent-board doctor", "hintDoctor"),
        ("agent-board add", "hintAdd"),
    ):
        lines += wrapped(words[hint], MUTED, width, [(f" {command:20}", "bold blue")])
    return lines


def _origin(listed: LiveCard | ListedRow, width: int) -> Line:
    rest = joined([(listed["agent"], MUTED), (listed["age"], MUTED)])
    place = place_cells(listed["place"], width)
    return [*place, (" · ", MUTED), *rest] if rest else place


def _actions(entry: ListEntry | None, *, zoomed: bool) -> list[str]:
    if not entry or entry.gone:
        return ["next_card"] if entry else []
    if entry.is_group:
        dismiss = ["dismiss_card"] if "dismiss" in entry.actions else []
        return ["open.group", *dismiss, "next_card"]
    listed, card = entry.listed, entry.card
    is_open, allowed = bool(card and card["reply"]["open"]), listed["actions"]
    to_session = entry.opens_session(zoomed=zoomed)
    applies = {
        "pick": is_open and card and card["options"],
        "options": is_open and card and len(card["options"]) > len(DIGITS),
        "open.send": is_open and card and card["multiple"],
        "yes": is_open and card and "yes" in card["actions"],
        "write": is_open and card and not card["reply"]["mustRead"],
        "write.reason": is_open and card and card["reply"]["mustRead"],
        "next_card": entry.cards,
        "open.session" if to_session else "open": not (card and card["multiple"]),
        "refine": "item" in listed and not (card and card["source"] == "gate"),
        "withdraw": "item" in listed and listed["item"]["approved"],
        "dismiss_card": "dismiss" in allowed,
        "undo": "undo" in allowed,
        "instruct": "send" in allowed and not card,
        "stop": "stop" in allowed and not card,
        "resume": "resume" in allowed,
        "diff": "open" in allowed,
        "next_unread": "open" in allowed,
        "mark" if listed["unread"] else "mark.unread": "mark" in allowed,
        **{name: name in allowed for name in ("tick", "edit", "untick", "archive", "jump", "copy")},
        "restore": entry.hit and entry.hit["filedAs"],
        "remove_task": "remove" in allowed,
    }
    return [name for name, wanted in applies.items() if wanted]
