"""Agents' Markdown as lines. Rich lays it out, with no link, image or clipped text."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar, Self

from markdown_it.token import Token
from rich import box, markdown
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.syntax import ANSISyntaxTheme, Syntax
from rich.table import Table
from rich.theme import Theme

from agent_board.board.views.prose import blocks_of
from agent_board.board.views.terminal.drawing.lines import (
    MUTED,
    Line,
    verbatim,
    with_margin,
    wrapped,
)

_STYLES = {
    "h1": "bold underline blue",
    "h2": "bold blue",
    **dict.fromkeys(("h3", "h4", "h5", "h6", "table.header"), "bold"),
    "code": "cyan",
    "code_block": "none",
    "block_quote": "none",
    "item.bullet": "blue",
    "item.number": "blue",
    "link": "underline",
    "link_url": MUTED,
    "hr": "black",
    "table.border": MUTED,
}
_THEME = Theme({f"markdown.{name}": style for name, style in _STYLES.items()})
_CODE = ANSISyntaxTheme(
    {
        ("Comment",): Style.parse(MUTED),
        ("Keyword",): Style.parse("magenta"),
        ("Name", "Function"): Style.parse("blue"),
        ("Name", "Class"): Style.parse("blue"),
        ("Name", "Tag"): Style.parse("blue"),
        ("Literal", "String"): Style.parse("green"),
        ("Literal", "Number"): Style.parse("yellow"),
        ("Generic", "Inserted"): Style.parse("green"),
        ("Generic", "Deleted"): Style.parse("red"),
    }
)
_MOST_COLOURED = 10_000  # characters of code: a lexer can take quadratic time


def prose_lines(source: str, width: int) -> Iterator[Line]:
    console = Console(width=width, theme=_THEME)
    written = source.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, block in enumerate(blocks_of(source)):
        if number:
            yield []
        lines = _laid_out(block, console)
        if _loses_text(block, lines):  # Too many columns, or too deep, for this width.
            first, end = block[0].map or (0, 0)
            yield from verbatim("\n".join(written[first:end]).rstrip() or block[0].content, width)
        else:
            yield from lines


def _laid_out(block: list[Token], console: Console) -> list[Line]:
    for token in block:
        token.children = token.children and [new for old in token.children for new in _inline(old)]
    document = _Markdown("")
    document.parsed = block
    lines = [
        [(segment.text, str(segment.style or "")) for segment in line]
        for line in console.render_lines(document, pad=False)
    ]
    filled = [n for n, line in enumerate(lines) if any(text.strip() for text, _ in line)]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _inline(token: Token) -> list[Token]:
    """A link becomes a mere style, and a line ends where its author ended it."""
    if token.type == "softbreak":
        return [Token("hardbreak", "br", 0)]
    if token.tag == "a":
        return [Token("style", "link", token.nesting)]
    if token.meta.get("target"):
        return [Token("style", "link_url", 1), token, Token("style", "link_url", -1)]
    return [token]


def _loses_text(block: list[Token], lines: list[Line]) -> bool:
    said = "".join(
        each.content + each.info for token in block for each in token.children or [token]
    )
    lost = Counter(said) - Counter("".join(text for line in lines for text, _ in line))
    return bool("".join(lost).strip())


class _Heading(markdown.Heading):
    LEVEL_ALIGN: ClassVar = {}


class _Code(markdown.TextElement):
    def __init__(self, info: str) -> None:
        self.info = info

    @classmethod
    def create(cls, markdown: markdown.Markdown, token: Token) -> Self:
        return cls(token.info.strip().expandtabs(4))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code, width = self.text.plain.removesuffix("\n").expandtabs(4), options.max_width
        lines = wrapped(self.info, MUTED, width, [("╭ ", MUTED)]) if self.info else []
        if self.info and len(code) <= _MOST_COLOURED:
            coloured = Syntax("", self.info.split()[0], theme=_CODE).highlight(code)
            for line in coloured.split(allow_blank=True)[: code.count("\n") + 1]:
                cells = [(each.text, str(each.style or "")) for each in line.render(console)]
                lines += with_margin(cells, width)
        else:
            lines += verbatim(code, width)
        for cells in lines:
            yield from (Segment(text, Style.parse(style or "none")) for text, style in cells)
            yield Segment.line()


class _Table(markdown.TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            assert isinstance(table, Table)
            table.box, table.show_edge, table.collapse_padding = box.MINIMAL, False, False
            for column in table.columns:
                column.overflow = "fold"
            yield table


class _Item(markdown.ListItem):
    """Keeps the number that it was given, by which the person may answer."""

    number = 0

    @classmethod
    def create(cls, markdown: markdown.Markdown, token: Token) -> Self:
        item = cls()
        item.number = int(token.info or 0)
        return item

    def render_number(
        self, console: Console, options: ConsoleOptions, number: int, last_number: int
    ) -> RenderResult:
        return super().render_number(console, options, self.number, max(self.number, last_number))


class _Markdown(markdown.Markdown):
    elements: ClassVar = markdown.Markdown.elements | {
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
        "table_open": _Table,
        "list_item_open": _Item,
    }
    inlines = markdown.Markdown.inlines | {"link", "link_url"}
