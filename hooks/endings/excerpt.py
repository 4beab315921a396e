"""Word what a message asks so that it makes sense without the rest."""

from agent_board.hooks.endings.markdown import Block
from agent_board.hooks.endings.prose import plain
from agent_board.hooks.endings.sentences import Sentence

LONGEST = 500
MOST_ASKS = 5
# A longer question says for itself what it is about, even if it has an "it" or a "this".
LONGEST_DEPENDENT = 80
SHORTEST_ITEM = 30
_COLONS = (":", "：")


def excerpt(
    asks: list[Sentence], sentences: list[Sentence], blocks: list[Block], has_options: bool
) -> str:
    """The asking sentences, after what they refer to if they do not say it."""
    if has_options:
        # The options take the place of the items, and of the "Should I:" above them.
        direct = [ask for ask in asks if ask.block.kind != "item"] or asks[:1]
        asks = [ask for ask in direct if not ask.text.endswith(_COLONS)] or direct
    shown = [a.text if has_options else _with_what_it_introduces(a, asks, blocks) for a in asks]
    text = " ".join(shown[:MOST_ASKS])
    if len(text) > LONGEST:
        return f"{text[: LONGEST // 2 - 3]} … {text[-LONGEST // 2 :]}"
    room = LONGEST - len(text) - 1
    depends = len(shown[0]) <= LONGEST_DEPENDENT and asks[0].says("refers")
    if room < SHORTEST_ITEM or not (depends or _is_terse(shown[0])):
        return text
    before = sentences[: sentences.index(asks[0])]
    if has_options:
        before = [s for s in before if s.block.kind != "item" and not s.block.indent]
    return f"{_subject(before, room)} {text}".lstrip()


def _is_terse(text: str) -> bool:
    # Counted in bytes, since a character of Chinese says as much as several letters.
    return len(text.encode(errors="replace")) <= 24


def _subject(before: list[Sentence], room: int) -> str:
    """The last paragraph, or the last list with the line that introduces it."""
    lines = [s.place for s in before if s.block.kind != "item" and not s.block.indent]
    start = lines[-1] if lines else 0
    items = [s for s in before if s.place >= start and s.block.kind == "item"]
    lead = [_closed(s) for s in before if s.place == start and s.block.kind != "item"]
    if items:
        # The first sentence of each outer item, and an equal share of the room for each.
        firsts = {s.place: s.text for s in items[::-1] if s.block.indent <= items[0].block.indent}
        title = _shortened(lead[-1].rstrip(":：.。"), room // 3) + ": " if lead else ""
        share = max((room - len(title)) // len(firsts) - 2, SHORTEST_ITEM)
        listed = _joined([_shortened(text, share) for text in reversed(firsts.values())])
        return _shortened(title + listed + ("" if listed[-1:] in "?？…" else "."), room)
    if _is_terse(" ".join(lead)):  # A remark as short as "Good." is no subject.
        lead[:0] = [_closed(s) for s in before if s.place < start][-1:]
    while len(lead) > 1 and len(" ".join(lead)) > room:
        del lead[0]
    return _shortened(" ".join(lead), room)


def _with_what_it_introduces(ask: Sentence, asks: list[Sentence], blocks: list[Block]) -> str:
    """Complete "Please run:" or "I need:" with the command or the items below it."""
    below = blocks[ask.place + 1 :]
    if not below or not (ask.text.endswith(_COLONS) or ask.block.kind == "heading"):
        return ask.text
    lead = _closed(ask)
    if any(other.block is below[0] for other in asks):
        return lead
    if below[0].kind == "prose":
        return f"{lead} {plain(below[0].text)}"
    if below[0].kind == "code" and "\n" not in (command := below[0].text.strip()):
        return f"{lead} `{command}`"
    end = next((n for n, block in enumerate(below) if block.kind != "item"), len(below))
    return f"{lead} {_joined([plain(block.text) for block in below[:end]])}".rstrip()


def _closed(sentence: Sentence) -> str:
    """Keep a line without punctuation from running into the next."""
    stop = ":" if sentence.block.kind == "heading" else "."
    return sentence.text + stop if sentence.text[-1].isalnum() else sentence.text


def _joined(items: list[str]) -> str:
    return "; ".join(item.rstrip(".;。；") for item in items)


def _shortened(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 1].rstrip() + "…"
