"""The `*** Begin Patch` format of OpenAI's models, applied as Codex 0.177.4 applies it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from agent_board.board.replies.calls import Edit, MismatchError
from agent_board.hooks.agents.shared.edits import written

_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n", re.MULTILINE)
_MOVE = "*** Move to: "
_AT_END = "*** End of File"
# Lines are looked for exactly, and then with less and less regard for white space.
_LIKENESSES: tuple[Callable[[str], str], ...] = (str, str.rstrip, str.strip)


@dataclass
class _Chunk:
    after: str = ""  # a line that comes somewhere before it
    lines: list[str] = field(default_factory=list)  # each after its sign: " ", "-" or "+"
    at_end: bool = False


def patch_edits(patch: str) -> list[Edit]:
    """Raises ValueError unless every line is understood, so that none goes unshown."""
    whole = re.fullmatch(r"\*\*\* Begin Patch\n(.*\n)\*\*\* End Patch", patch.strip(), re.DOTALL)
    before, *pieces = _FILE.split(whole[1]) if whole else [patch]
    if before or not pieces:
        raise ValueError("not a patch")
    files = zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    return [_edit(action, path.rstrip(), body.split("\n")[:-1]) for action, path, body in files]


def _edit(action: str, path: str, lines: list[str]) -> Edit:
    if action == "Delete" and not lines:
        return Edit(path, None)
    if action == "Add" and all(line.startswith("+") for line in lines):
        return written(path, "".join(f"{line[1:]}\n" for line in lines))
    if action != "Update":
        raise ValueError(action)
    moved_to = lines.pop(0).removeprefix(_MOVE) if lines and lines[0].startswith(_MOVE) else ""
    asked = "".join(f"{line}\n" for line in lines)
    return Edit(path, partial(_apply, _chunks(lines)), asked, moved_to.rstrip())


def _chunks(lines: list[str]) -> list[_Chunk]:
    chunks = [_Chunk()]
    for line in lines:
        if line == "@@" or line.startswith("@@ "):
            chunks.append(_Chunk(line[3:]))
        elif line == _AT_END:
            chunks[-1].at_end = True
        elif line[:1] in " +-":
            chunks[-1].lines.append(line or " ")
        else:
            raise ValueError(line)
    return [chunk for chunk in chunks if chunk != _Chunk()]


def _apply(chunks: list[_Chunk], text: str) -> str:
    """A line that stays keeps its own spaces and end. A new one ends as the first line does."""
    ending = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    kept = [line if line[-1] == "\n" else line + ending for line in re.findall(r".*\n|.+", text)]
    lines, at = [line[:-1].removesuffix("\r") for line in kept], 0
    added = [""] * (len(lines) + 1)  # before each line, and after the last
    for chunk in chunks:
        if chunk.after:
            at = _find([chunk.after], lines, at) + 1
        place, marked = _place(chunk, lines, at)
        slot = place
        for line in marked:
            if line[0] == "+":
                added[slot] += line[1:] + ending
                continue
            if line[0] == "-":
                kept[place] = ""
            at = place = place + 1
            slot = place if line[0] == " " else slot
    return "".join(new + old for new, old in zip(added, [*kept, ""], strict=True))


def _place(chunk: _Chunk, lines: list[str], first: int) -> tuple[int, list[str]]:
    """Where the chunk starts, and those of its lines that count."""
    wanted = [line[1:] for line in chunk.lines if line[0] != "+"]
    if not wanted:
        return len(lines), chunk.lines
    try:
        return _find(wanted, lines, first, at_end=chunk.at_end), chunk.lines
    except MismatchError:
        if chunk.lines[-1] != " " or len(wanted) == 1:
            raise
    # A last empty line may stand for the end of the file.
    return _find(wanted[:-1], lines, first, at_end=chunk.at_end), chunk.lines[:-1]


def _find(wanted: list[str], lines: list[str], first: int, *, at_end: bool = False) -> int:
    last = len(lines) - len(wanted)
    for like in _LIKENESSES:
        have, want = list(map(like, lines)), list(map(like, wanted))
        for start in range(max(last, 0) if at_end else first, last + 1):
            if have[start] == want[0] and have[start : start + len(want)] == want:
                return start
    raise MismatchError("edit.noMatch")
