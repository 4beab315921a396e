"""A patch as the page draws it. Pure."""

from itertools import pairwise

from agent_board.board.views.changed_characters import changed_spans, partners

_MARKED_LINES = 10_000  # Past these, finding the changed characters would keep the person waiting.


def marked_lines(patch: str) -> list[list[str]]:
    """Each line, with its sign, in pieces. Every second piece is what changed within it."""
    lines = patch.removesuffix("\n").split("\n") if patch else []
    marked = [[line] for line in lines]
    for index, partner in partners(lines[:_MARKED_LINES]).items():
        line = lines[index]
        cuts = [cut for span in changed_spans(line, lines[partner]) for cut in span]
        marked[index] = [line[start:end] for start, end in pairwise([0, *cuts, len(line)])]
    return marked
