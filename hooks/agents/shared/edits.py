"""The ways in which agents' tools say what a file is to become."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from agent_board.board.core.diffs import hunks_of, line_ends
from agent_board.board.replies.calls import Edit, MismatchError

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? .*\n", re.MULTILINE)


class Replacement(NamedTuple):
    old: str  # "" for the whole of a new file
    new: str
    everywhere: bool = False


def written(path: str, content: str) -> Edit:
    return Edit(path, lambda _: content, asked_hunk("", content))


def replaced(
    path: str, replacements: Sequence[Replacement], *, takes_line_end: bool = False
) -> Edit:
    """With `takes_line_end`, text that is replaced by nothing takes its line's end along."""

    def apply(text: str) -> str:
        has_crlf = line_ends(text) == "CRLF"
        for old, new, everywhere in replacements:
            if has_crlf:
                old, new = (re.sub(r"\r?\n", "\r\n", each) for each in (old, new))
            if old not in text or (text and not old):
                raise MismatchError("edit.noMatch")
            if text.count(old) > 1 and not everywhere:
                raise MismatchError("edit.manyMatches")
            line = old + ("\r\n" if has_crlf else "\n")
            if takes_line_end and not new and not old.endswith("\n") and line in text:
                old = line
            text = text.replace(old, new)
        return text

    return Edit(path, apply, "".join(asked_hunk(each.old, each.new) for each in replacements))


def diffed(path: str, diff: str) -> Edit:
    """From a unified diff, whose hunks must be exactly where they say."""
    hunks = hunks_of(diff)
    if not _HUNK.match(hunks):
        raise ValueError("not a diff")

    def apply(text: str) -> str:
        lines, result, done = re.findall(r".*\n|.+", text), [], 0
        pieces = _HUNK.split(hunks)
        # An agent may make its diff from a copy of the file with plain line ends.
        end = "\r\n" if line_ends(text) == "CRLF" and "\r" not in hunks else "\n"
        for first, count, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            start = int(first) - (count != "0")
            marked = [
                (sign, line if no_end else line + end)
                for sign, line, no_end in re.findall(r"^([ +-])(.*)(\n\\)?", body, re.MULTILINE)
            ]
            old = [line for sign, line in marked if sign != "+"]
            if start < done or lines[start : start + len(old)] != old or (text and not old):
                raise MismatchError("edit.noMatch")
            result += lines[done:start] + [line for sign, line in marked if sign != "-"]
            done = start + len(old)
        return "".join(result + lines[done:])

    return Edit(path, apply, hunks)


def asked_hunk(old: str, new: str) -> str:
    """It has no line numbers, since its place in the file is not known."""
    sides = [(sign, text) for sign, text in (("-", old), ("+", new)) if text]
    lines = (sign + line for sign, text in sides for line in text.removesuffix("\n").split("\n"))
    return "".join(f"{line}\n" for line in ("@@", *lines)) if sides else ""
