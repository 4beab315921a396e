"""Read the choices of a short "A or B?" question."""

# Word lists stay split strings: as literals they would take a line a word.
# ruff: noqa: SIM905

from agent_board.hooks.endings.cues import Language
from agent_board.hooks.endings.prose import hide_borrowed

MOST_WORDS = 9
MOST_NOUN_WORDS = 4
MOST_CHARACTERS = 24

_OPENERS = (
    "would you like me to|do you want me to|would you rather i|would you prefer i|would you like to"
    "|would you prefer to|do you want to|would you rather|would you prefer|would you like"
    "|do you prefer|do you want|did you mean|do you mean|want me to|should i|shall i|should we"
    "|shall we|ok to|i could also|i can also"
).split("|")
_VERBS = frozenset(
    (
        "add apply ask build bump change commit continue convert create delete deploy disable do "
        "drop fail fix go ignore keep leave make import merge migrate move open overwrite patch "
        "pin push put rebase remove rename replace retry return revert rewrite roll run ship skip "
        "split squash start stash stay stick stop store switch target try update upgrade use wait "
        "write"
    ).split()
)
_LINKS = frozenset(
    "for in on to with as at from into by against under be use using via here when so".split()
)
_NOT_A_CHOICE = ("not", "is ", "are ", "was ", "does ", "something", "anything", "can ", "will ")


def english_choices(text: str, english: Language) -> list[str]:
    body = _after_last(text, (": ", " — ", " – ", "—")).rstrip("?.) ")
    parts = _split(body, (", or ", " or "))
    if len(parts) != 2 or parts[1].lower().startswith(_NOT_A_CHOICE):
        return []
    if english.declines(english.normalise(body)):
        return []  # "Shall I, or not?" lists no choices.
    start, last = _without_opener(parts[0]), _without_opener(parts[1])
    has_opener = start != parts[0]
    is_short = len(body.split()) <= MOST_NOUN_WORDS or _first_word(body) in _VERBS
    is_bare = (is_short or not text.startswith(body)) and not body.lower().startswith("do you")
    if _first_word(start) in ("should", "is", "which"):
        is_bare = False
    elif not (has_opener or is_bare):
        return []
    first, *middle = _split(start, (", ",))
    if last != parts[1] or _first_word(last) in _VERBS or last.startswith(("just ", "only ")):
        labels, limit = [first, *middle, last], MOST_WORDS if has_opener or is_bare else 0
    elif is_bare and not has_opener:
        labels, limit = [first, *middle, last], MOST_WORDS
    else:
        labels, limit = _nouns(first, middle, last), MOST_NOUN_WORDS
    return labels if all(len(label.split()) <= limit for label in labels) else []


def chinese_choices(text: str) -> list[str]:
    parts = _split(_after_last(text, ("：", ": ")).rstrip("？?。呢 "), ("还是", "還是"))
    if len(parts) < 2:
        return []
    parts[0] = _after_last(parts[0].rstrip("，, "), ("，",))
    labels = [label.strip("，, ") for part in parts for label in _split(part, ("、",)) if label]
    if not labels:
        return []
    labels[0] = _after_last(
        labels[0], ("你想", "您想", "希望", "要我", "应该", "應該", "倾向", "傾向")
    )
    labels = [_without_chinese_lead(label) for label in labels]
    if labels[-1].isascii():
        # "数据库用 MySQL 还是 Postgres": the first name ends the topic.
        labels[0] = _after_last(labels[0], tuple(c for c in labels[0] if not c.isascii())).strip()
    return labels if all(len(label) <= MOST_CHARACTERS for label in labels) else []


def _nouns(first: str, middle: list[str], last: str) -> list[str]:
    """Cut "use A" and "B for the cache" down to the two things compared."""
    left, right = first.split(), last.split()
    links = [n for n, word in enumerate(left) if word in _LINKS]
    if links and _first_word([*middle, last][0]) in _LINKS:
        return [" ".join(left[links[-1] :]), *middle, last]
    start = max((n + 1 for n, word in enumerate(left) if word in _LINKS | _VERBS), default=0)
    end = min((n for n, word in enumerate(right) if word in _LINKS), default=len(right))
    if first.lower().startswith(("is this ", "is it ", "is that ")):
        start = max(start, 2)
    if not start and _first_word(first) in ("is", "should", "which"):
        return []
    return [" ".join(left[start:]), *middle, " ".join(right[:end])]


def _first_word(text: str) -> str:
    return text.lower().removeprefix("just ").partition(" ")[0]


def _without_opener(text: str) -> str:
    lowered = text.lower()
    for opener in _OPENERS:
        if lowered.startswith(opener + " ") or f", {opener} " in lowered:
            return text[lowered.find(opener) + len(opener) :].strip()
    return text


def _without_chinese_lead(label: str) -> str:
    for lead in ("请问", "請問", "你", "您", "是", "想", "要", "我", "使用", "用"):
        label = label.removeprefix(lead)
    return label.strip()


def _split(text: str, separators: tuple[str, ...]) -> list[str]:
    """Split at the first kind of separator that occurs outside code and quotations."""
    own = hide_borrowed(text)
    for separator in separators:
        if separator in own:
            parts, start = [], 0
            for piece in own.split(separator):
                parts.append(text[start : start + len(piece)])
                start += len(piece) + len(separator)
            return parts
    return [text]


def _after_last(text: str, marks: tuple[str, ...]) -> str:
    own = hide_borrowed(text)
    return text[max((own.rfind(m) + len(m) for m in set(marks) if m in own), default=0) :]
