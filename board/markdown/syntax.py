"""Headings, markers and stamps, one line at a time."""

from __future__ import annotations

from agent_board.board.core.digest import digest
from agent_board.board.markdown.hiding import COMMENT, comment_spans

ESCAPED_COMMENT = "&lt;!--"
FINGERPRINT_LENGTH = 4  # of each digest in a marker's `own`


def block_key(session_name: str, task_number: int | str) -> str:
    return f"{session_name}#{task_number}"


def own_count(marker: dict[str, str]) -> int:
    """How many lines we wrote below the title."""
    return len(marker.get("own", "")) // FINGERPRINT_LENGTH


def fingerprint_of(text: str) -> str:
    return digest(text)[:FINGERPRINT_LENGTH]


def exact_fingerprints(own: list[str]) -> str:
    """A marker's `own` as version 0.1 wrote it: of each line's exact text, less its box."""
    return "".join([fingerprint_of((line[6:] if line[0] == "-" else line).strip()) for line in own])


def marker_words(line: str) -> list[str]:
    """The words of a line that begins as a marker, from `auto` or `/auto` on."""
    words = line[len(COMMENT) :].rstrip().removesuffix("-->").split()
    return words if words and words[0] in ("auto", "/auto") and line.startswith(COMMENT) else []


def escape(text: str) -> str:
    """Keep one line of somebody's text from opening a comment or passing for a marker."""
    return text.replace(COMMENT, ESCAPED_COMMENT)


def unescape(text: str) -> str:
    return text.replace(ESCAPED_COMMENT, COMMENT)


def stamp_of(kind: str, date: str) -> str:
    return f" <!-- {kind} {date} -->"


def done_stamp(date: str) -> str:
    return stamp_of("done", date)


def without_stamps(line: str, kind: str) -> str:
    for start, end in reversed(comment_spans(line)[0]):
        words = line[start + len(COMMENT) : end].removesuffix("-->").split()
        if len(words) == 2 and words[0] == kind and words[1][0].isdigit():
            line = line[:start].removesuffix(" ") + line[end:]
    return line


def with_suffix(line: str, suffix: str) -> str:
    """Trailing spaces stay last."""
    head = line.rstrip()
    return head + suffix + line[len(head) :]


def heading(line: str) -> tuple[int, str]:
    """A heading's level and text; level 0 for any other line."""
    words = line.split(None, 1)
    if len(words) < 2 or words[0].strip("#"):
        return 0, ""
    return len(words[0]), heading_text(words[1].rstrip())


def heading_text(text: str) -> str:
    if "#" not in text:
        return text.strip()
    # Closing hashes need a space before them, as in Markdown, so that "C#" stays whole.
    bare = text.rstrip("# \t")
    closing = text[len(bare) :]
    return (bare + closing[: len(closing) - len(closing.lstrip("#"))]).strip()
