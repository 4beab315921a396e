"""Checklist lines, and what a list of them says about a task."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Step

MARKS = {
    "done": "x",
    "doing": "~",
    "todo": " ",
    "waiting": "?",
    "running": ">",
    "blocked": "!",
    "cancelled": "-",
}
CLOSED = ("done", "cancelled")
NOTE_SEPARATOR = " — "
_STATUSES = {f"[{mark}]": status for status, mark in MARKS.items()} | {"[X]": "done"}

_USUAL_STARTS = {f"- {box} ": status for box, status in _STATUSES.items()}
# What may stand before a box: indentation, quotation marks, bullets and numbers.
_BULLETS = "-*+.)•◦‣·・–—−－＊＋．）、"
_LEAD = f"{_BULLETS}>0123456789一二三四五六七八九十①②③④⑤⑥⑦⑧⑨⑩(（ \t\xa0\u3000\u200b\ufeff"
_BRACKETS = (("[", "]"), ("\\[", "]"), ("［", "］"), ("【", "】"))
_EMPTY_BOXES = ("☐", "□", "⬜", "◻", "🔲")
_LONGEST_BOX = 12
_LOOSE_MARKS = {
    mark: status
    for status, marks in {
        "todo": ("", "todo", "_", ".", "…", "待办", "待辦", "未完成"),
        "done": ("x", "ｘ", "×", "✓", "✔", "√", "✅", "done", "完成", "已完成"),
        "doing": ("~", "～", "/", "wip", "进行中", "進行中"),
        "waiting": ("?", "？", "❓"),
        "running": (">", "＞"),
        "blocked": ("!", "！", "❗"),
        "cancelled": ("-", "－"),
    }.items()
    for mark in marks
}
_NOT_A_MARK = dict.fromkeys(map(ord, " \t\\\xa0\u200b\ufe0f\ufeff"))


def parse_step(line: str) -> Step | None:
    """`- [x] text — note` as a step; None for any other line."""
    parts = line.split(None, 1)
    if len(parts) < 2 or parts[0] not in ("-", "*", "+"):
        return None
    rest = parts[1]
    status, body = _STATUSES.get(rest[:3]), rest[4:].strip()
    return _step(status, body) if status and body and rest[3].isspace() else None


def read_step(line: str) -> Step | None:
    """A step as people type one. What looks like an open step must not pass for prose."""
    if "\xa0" in line:
        line = line.replace("\xa0", " ")
    if (status := _USUAL_STARTS.get(line[:6])) and (body := line[6:].strip()):
        return _step(status, body)
    box = find_box(line)
    return _step(box[0], body) if box and (body := line[box[2] :].strip()) else None


def find_box(line: str) -> tuple[str, int, int] | None:
    """The status that a line's box gives, and where the box starts and ends."""
    rest = line.lstrip().lstrip(_LEAD).lstrip()
    if rest[1:2] in (".", ")") and rest[0].isalpha():  # A list that is lettered.
        rest = rest[2:].lstrip()
    start = len(line) - len(rest)
    if rest.startswith(_EMPTY_BOXES):
        return "todo", start, start + 1 + rest.startswith("\ufe0f", 1)
    for opening, closing in _BRACKETS:
        if rest.startswith(opening) and (end := rest.find(closing, 0, _LONGEST_BOX)) > 0:
            mark = rest[len(opening) : end].translate(_NOT_A_MARK).strip().lower()
            status = _loose_status(mark, line[:start].strip(), rest[end + 1 : end + 2])
            return (status, start, start + end + 1) if status else None
    is_unclosed = rest.startswith("[ ") and "]" not in rest and line[:start].strip()
    return ("todo", start, start + 1) if is_unclosed else None


def _loose_status(mark: str, before: str, after: str) -> str | None:
    """None for a link, a citation or a label in brackets."""
    is_listed = before.endswith(tuple(_BULLETS))
    status = _LOOSE_MARKS.get(mark[:1] if len(set(mark)) == 1 or set(mark) == {"?", "!"} else mark)
    if is_listed and status and (after == ":" or (after == "[" and status != "done")):
        return status
    if (mark and after in ("(", "[", ":")) or before.endswith(("(", "（")):
        return None
    if status:
        return status
    return "todo" if is_listed and len(mark) == 1 and not mark.isdigit() else None


def _step(status: str, body: str) -> Step:
    if NOTE_SEPARATOR not in body:
        return {"status": status, "text": body}
    text, _, note = body.partition(NOTE_SEPARATOR)
    return {"status": status, "text": text.rstrip(), "note": note.lstrip()}


def step_body(step: Step) -> str:
    return f"{step['text']}{NOTE_SEPARATOR}{step['note']}" if step.get("note") else step["text"]


def step_line(step: Step) -> str:
    return f"- [{MARKS[step['status']]}] {step_body(step)}"


def is_complete(steps: list[Step]) -> bool:
    for step in steps:
        if step["status"] not in CLOSED:
            return False
    return bool(steps)


def summarise(steps: list[Step]) -> tuple[Step | None, int, int]:
    """The current step, and how many are done of how many."""
    doing = first_open = None
    done = total = 0
    for step in steps:
        status = step["status"]
        total += status != "cancelled"
        if status == "done":
            done += 1
        elif status == "doing":
            doing = doing or step
        elif status != "cancelled":
            first_open = first_open or step
    return doing or first_open, done, total
