"""Changing the progress file as an editor does, and seeing what comes of it."""

import re
import time
from zlib import crc32

from agent_board.board.language import Words
from agent_board.board.markdown.steps import summarise
from agent_board.board.reader import Reading
from agent_board.hooks.agents.shared.registry import observe


def edit(home, old, new):
    text = home.progress.read_text()
    assert old in text
    home.write_progress(text.replace(old, new, 1))


def rows(home):
    return Reading(home.paths, Words("en"), observe, time.time()).board.rows


def listed(home):
    """Every task's agent and title, and how many of its steps are done of how many."""
    return sorted((row.agent, row.title, *summarise(row.steps)[1:]) for row in rows(home))


def archives(home):
    paths = sorted(home.progress.parent.glob("progress-archive-*.md"))
    return "".join(path.read_text() for path in paths)


def as_released(home):
    """Give each untouched block the marker that version 0.1 wrote."""

    def block(found):
        bodies = [re.sub(r"^- \[.\] ", "", line) for line in found[2].splitlines()[1:]]
        own = "".join(f"{crc32(body.encode()):08x}"[:4] for body in bodies)
        marker = re.sub(r" (ms|title|marks|sum)=\w+", "", found[1])
        return re.sub(r"own=\w+", f"own={own}", marker) + found[2]

    pattern = r"(?s)(<!-- auto [^\n]*\n)(.*?)(?=<!-- /auto)"
    home.write_progress(re.sub(pattern, block, home.progress.read_text()))
