"""Agents' Markdown as markdown-it tokens, in which nothing that the source says is hidden.

HTML, comments, entities and link definitions stay text. An image is a "!" and a link. A link's
target and title follow it as text. A view must still show a fence's `info`, and number a list's
items by theirs.
"""

from collections import Counter
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from agent_board.board.core.invisible import visible

_SIGNS = frozenset("#*_~`|:-+=>[]()<\\.\"'")  # These may be syntax, and so may go.
_DEEPEST = 20  # The parser sets no limit on emphasis within emphasis.


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:  # noqa: N802 (markdown-it's name)
        return visible(url)

    def normalizeLinkText(self, link: str) -> str:  # noqa: N802
        return link  # Decoded, `%E2%80%AE` would turn the line around.


_PARSER = _Parser("commonmark", {"html": False, "breaks": True})
_PARSER.enable(["table", "strikethrough"]).disable(["reference", "entity", "image"])


def blocks_of(source: str) -> Iterator[list[Token]]:
    """The tokens of each outermost block. One that would lose text is a code block of its source.

    Markdown drops a row's cells beyond its table's width, and whatever is nested too deeply.
    """
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    lines, block = source.split("\n"), []
    for token in _PARSER.parse(source):
        if token.children:
            token.children = list(_with_targets(token.children))
        block.append(token)
        if token.level == 0 and token.nesting <= 0:
            first, end = block[0].map or (0, 0)
            written = "\n".join(lines[first:end])
            lost = Counter(written) - Counter("".join(_shown(block)))
            depth = max((each.level for part in block for each in part.children or []), default=0)
            if depth > _DEEPEST or any(each not in _SIGNS and not each.isspace() for each in lost):
                block = [
                    Token("code_block", "code", 0, content=f"{written.rstrip()}\n", block=True)
                ]
            yield block
            block = []


def _with_targets(inline: list[Token]) -> Iterator[Token]:
    target = ""
    for token in inline:
        # From an agent this is `__init__.py`, and seldom emphasis.
        yield Token("text", "", 0, content="__") if token.markup == "__" else token
        if token.type == "link_open" and token.markup != "autolink":
            title = visible(str(token.attrs.pop("title", "")))
            target = f"{token.attrs['href']} {title}".strip()
        elif token.type == "link_close" and target:
            yield Token("text", "", 0, content=f" ({target})", meta={"target": True})
            target = ""


def _shown(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type == "inline":
            yield from _shown(token.children or [])
        else:
            yield token.content + token.info
