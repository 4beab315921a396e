"""Find the choices that a message plainly lists."""

from agent_board.hooks.endings.cues import LANGUAGES
from agent_board.hooks.endings.markdown import Block
from agent_board.hooks.endings.prose import hide_borrowed, plain
from agent_board.hooks.endings.sentences import Sentence, lead_in

MOST_CHOICES = 9
# A recommendation or two may stand between a list and the question about it.
MOST_BETWEEN = 3
_ORDERS = ("123456789", "ABCDEF", "abcdef", "一二三四五六")
_DETAIL_MARKS = " — | – | - |——|: |：| (|（|. |。|; |，| → |? "


def find_choices(asks: list[Sentence], sentences: list[Sentence], blocks: list[Block]) -> list[str]:
    direct = [ask for ask in asks if ask.block.kind != "item"]
    direct = direct or [s for s in lead_in(asks[0], sentences) if s.is_question] or asks
    if len(asks) == 1 and asks[0].answers:
        return _usable(asks[0].answers)
    for ask in reversed(direct):
        if labels := _listed(ask, sentences, blocks):
            return labels
    return _tabled(blocks) if any(ask.says("picks", "alternative") for ask in direct) else []


def _listed(ask: Sentence, sentences: list[Sentence], blocks: list[Block]) -> list[str]:
    lists = _lists(blocks)
    below = [places for places in lists if places[0] > ask.place][:1]
    above = [places for places in lists if places[-1] < ask.place]
    # The lists that follow "Option B" are its steps, unless a question introduces them.
    named = [places for places in above if blocks[places[0]].is_option]
    if named and not any(
        s.is_question and named[-1][-1] < s.place < above[-1][0] for s in sentences
    ):
        above = named
    # Numbers and letters are there to be answered with, so they come before bullets.
    for places in sorted(below + above[-1:], key=lambda places: not blocks[places[0]].label):
        items = [s for s in sentences if s.place in places]
        between = blocks[ask.place + 1 : places[0]] or blocks[places[-1] + 1 : ask.place]
        if not items or sum(b.kind == "prose" and not b.indent for b in between) > MOST_BETWEEN:
            continue
        lead = lead_in(items[0], sentences)[-1:]
        if _are_choices(ask, items, lead, is_adjacent=not between):
            return _usable([_label(blocks[place].text) for place in places])
    return []


def _are_choices(
    ask: Sentence, items: list[Sentence], lead: list[Sentence], is_adjacent: bool
) -> bool:
    """Wrong options are worse than none, so steps, findings and questions must not pass."""
    first = items[0].block
    is_lettered = first.label.isalpha()
    is_named = first.is_option or (bool(first.label) and any(s.says("alternatives") for s in lead))
    announced = is_named or is_lettered or any(s.says("choices") for s in lead)
    if sum(s.has_mark for s in items) > 1 and not (announced and lead and lead[0].is_question):
        return False
    if items[0].place > ask.place:
        if announced and (ask in lead or (is_lettered and is_adjacent)):
            return True
        return (announced or is_adjacent) and ask.says("picks")
    # After "I recommend B", a request to try it or to go ahead is no choice among them.
    if is_named and ask.says("alternative", "open_question", "reviews"):
        return True
    return (announced and ask.says("picks")) or (is_lettered and ask.says("reviews"))


def _tabled(blocks: list[Block]) -> list[str]:
    """The first column of a table that is headed "Option"."""
    rows = [block.text.strip("|").split("|") for block in blocks if block.kind == "row"]
    if not rows or plain(rows[0][0]).lower() not in LANGUAGES.option_words:
        return []
    # A column of letters or numbers only counts the choices.
    column = int(all(len(row) > 1 and len(plain(row[0])) <= 2 for row in rows[1:]))
    return _usable([_label(row[column].strip()) for row in rows[1:]])


def _lists(blocks: list[Block]) -> list[list[int]]:
    """The places of each list's own items, without the details nested under them."""
    lists: list[list[int]] = []
    broken = True
    for place, block in enumerate(blocks):
        if block.kind != "item":
            broken |= not block.indent and block.kind != "code"
            continue
        if lists and not broken and block.indent > blocks[lists[-1][0]].indent:
            continue
        earlier = [n for n, run in enumerate(lists) if _follows(blocks[run[-1]], block)]
        if earlier:
            del lists[earlier[-1] + 1 :]
            lists[-1].append(place)
        elif not broken and not block.label and not blocks[lists[-1][0]].label:
            lists[-1].append(place)
        else:
            lists.append([place])
        broken = False
    # A list straight under the last numbered item is its details.
    return [
        run
        for before, run in zip([[], *lists], lists, strict=False)
        if not (before and blocks[before[0]].label and run[0] - before[-1] == 1)
    ]


def _follows(item: Block, following: Block) -> bool:
    pair = item.label + following.label
    is_alike = item.is_title == following.is_title and len(item.label) == len(following.label) == 1
    return is_alike and any(pair in order for order in _ORDERS)


def _label(item: str) -> str:
    """An item's name, without the explanation after it."""
    if item.startswith("**") and (name := item[2:].partition("**")[0]):
        item = name
    text = plain(item)
    own = hide_borrowed(text)
    end = min(
        (at for mark in _DETAIL_MARKS.split("|") if (at := own.find(mark)) > 0), default=len(text)
    )
    return text[:end].removesuffix(", or").rstrip(".,;:?。，；：？ ")


def _usable(labels: list[str]) -> list[str]:
    distinct = all(labels) and len(set(labels)) == len(labels)
    return labels if distinct and 2 <= len(labels) <= MOST_CHOICES else []
