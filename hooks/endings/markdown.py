"""Split the end of a Markdown message into blocks."""

from agent_board.hooks.endings.cues import LANGUAGES

# An agent asks at the end, or in a short message. Nothing before this many characters is read.
WINDOW = 12_000
MOST_BLOCKS = 120

_BULLETS = ("- ", "* ", "+ ", "• ")
_LABELS = "ABCDEFabcdef一二三四五六"


class Block:
    """A line of `prose`, a `heading`, a list `item`, a table `row`, or `code` or a `quote`."""

    def __init__(self, kind: str, text: str, indent: int = 0, label: str = "") -> None:
        self.kind = kind
        self.text = text
        self.indent = indent
        self.label = label  # An item's number or letter.
        self.is_title = False  # Its label is set off, as in "### 2." or "**B)**".
        self.is_option = False  # Labelled as in "Option 2".


def read_blocks(message: str) -> list[Block]:
    lines, fence = _last_lines(message)
    blocks = [Block("code", "")] if fence else []
    previous = ""
    last_fence = max((n for n, line in enumerate(lines) if "```" in line), default=-1)
    for number, line in enumerate(lines):
        text = line.strip()
        if fence:
            if text.startswith(fence) and not text.strip(fence[0]):
                fence = ""
            elif text:
                blocks[-1].text += text + "\n"
        elif number == last_fence and text == "```":
            pass  # Left over from a fence inside a fence: it must not hide the end.
        elif fence := _opening_fence(text):
            blocks.append(Block("code", ""))
        elif text.strip("-*_=|: "):
            block = _read_line(line, blocks[-1] if blocks else None)
            if block.kind == "prose" and _is_wrapped(previous, text):
                blocks[-1].text += " " + text
            else:
                blocks.append(block)
        previous = text
    return blocks[-MOST_BLOCKS:]


def _last_lines(message: str) -> tuple[list[str], str]:
    """The lines of the window, and the code fence that is open where it starts."""
    cut = len(message) - WINDOW
    if cut <= 0:
        return message.removeprefix("\ufeff").splitlines(), ""
    cut = max(cut, message.find("\n", cut, cut + WINDOW // 2))
    backticks = message.count("```", 0, cut)
    tildes = message.count("\n~~~", 0, cut) + message.startswith("~~~")
    return message[cut:].splitlines(), "```" if backticks % 2 else "~~~" if tildes % 2 else ""


def _opening_fence(text: str) -> str:
    if not text.startswith(("```", "~~~")):
        return ""
    info = text.lstrip(text[0])
    return "" if "`" in info else text[: len(text) - len(info)]


def _read_line(line: str, above: Block | None) -> Block:
    text = line.strip()
    indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
    if text[0] == ">":
        return Block("quote", text[1:].strip())
    if text[0] == "|":
        return Block("row", text)
    title = text.lstrip("#").lstrip() if text.lstrip("#").startswith(" ") else text
    in_list = above is not None and (above.kind == "item" or above.indent > 0)
    if indent >= 4 and not in_list:
        return Block("code", text)
    unbulleted = title[2:].lstrip() if title.startswith(_BULLETS) else title
    label, rest = _split_label(unbulleted)
    if label or unbulleted != title:
        item = Block("item", rest, indent, label)
        item.is_option = bool(label and _option_word(unbulleted))
        item.is_title = item.is_option or bool(label and text.startswith(("#", "**")))
        return item
    is_bold = text.startswith("**") and text.rstrip(":：").endswith("**") and text.count("**") == 2
    return Block("heading" if is_bold or title != text else "prose", title, indent)


def _option_word(text: str) -> str:
    start = text[:20].lstrip("*(（").lower()
    return next(filter(start.startswith, LANGUAGES.option_words), "")


def _split_label(text: str) -> tuple[str, str]:
    """Take "1.", "(a)" or "**Option B:**" off the front of a line."""
    body = text.lstrip("*(（")
    word = _option_word(text)
    body = body[len(word) :].lstrip() if word else body
    size = 2 if body[:2].isdecimal() else 1
    label, rest = body[:size], body[size:]
    if not (label.isdecimal() or label in _LABELS):
        return "", text
    is_bold = text.startswith("**") and not rest.startswith("**") and rest[1:3] != "**"
    rest = rest.removeprefix("**")
    if word and rest.lstrip().startswith(("(", "（")):
        rest = ")" + rest.replace("）", ")").partition(")")[2]
    marks = (". ", ".*", ")", "）", "、") + ((":", "：", " -", " —", " –") if word else ())
    if not (rest.startswith(marks) or (rest[:1] == "." and not rest[1:2].isascii())):
        return "", text
    rest = rest[1:].removeprefix("**").lstrip(" :：-—–")
    return label, "**" + rest if is_bold else rest


def _is_wrapped(previous: str, text: str) -> bool:
    """Whether a line continues a sentence that was wrapped by hand."""
    unfinished = previous[-1:].isalnum() or previous.endswith(",")
    return len(previous) > 55 and unfinished and text[0].islower()
