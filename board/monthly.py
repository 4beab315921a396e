"""Files of which there is one a month: journals and archives."""

from __future__ import annotations

import os

from agent_board.board import files
from agent_board.board.paths import Paths


def month_file(paths: Paths, kind: str, date: str) -> str:
    return f"{paths.stem}-{kind}-{date[:7]}.md"


def board_of(path: str, kind: str) -> Paths:
    """The files beside a month's file."""
    return Paths("", "", f"{path.rpartition(f'-{kind}-')[0]}.md")


def is_copy(path: str, kind: str) -> bool:
    """Whether it has more in its name than a month and a continuation's number.

    A sync tool's conflict copy has. It repeats its original, and may hold what that lacks.
    """
    return not path.rpartition(f"-{kind}-")[2].removesuffix(".md").replace("-", "").isdecimal()


def files_since(paths: Paths, kind: str, date: str) -> list[str]:
    """The files of that date's month and later, with continuations such as `-2026-03-2.md`."""
    folder, prefix = os.path.split(f"{paths.stem}-{kind}-")
    return [
        f"{folder}/{name}"
        for name in files.list_folder(folder, ".md")
        if name.startswith(prefix) and date[:7] <= name[len(prefix) :] < ":"
    ]
