"""A task's title from a prompt."""

from agent_board.board.core.cleaning import clean, redact

TITLE_LENGTH = 120
_PROMPT_HEAD = 8000
# A line made of these words alone says nothing about the work.
_FILLER = frozenset(
    """a again ahead all alright and bye carry continue cool do done finish fine go going good
    great hello hey hi i it just keep let's lgtm looks me next no now off ok okay on one please
    proceed resume retry right sounds step sure thank thanks that that's the then there this to try
    up where with work working y yeah yep yes you left from""".split()  # noqa: SIM905
)
_FIRST_CJK = "\u2e80"
_CHINESE_FILLER = (
    "继續续繼好的吧啊了是对對可以请請谢謝你您下一步再试試重来來嗯行没沒问問题題开開始做"
)
_LOG_OPENINGS = (
    *("traceback", 'file "', "at ", "error:", "error[", "warning:", "fatal:", "panic:", "npm err"),
    *("info ", "debug ", "warn ", "caused by", "exception in", "$ ", "[", "{", "}", "-----"),
)


def title_from_prompt(prompt: str, home: str) -> tuple[str, bool]:
    """The prompt's first line that says something, and True; else its opening, and False."""
    # The last line of a cut prompt may hold half a secret, which no pattern would catch.
    head = clean(prompt, home) if "\n" not in prompt[:_PROMPT_HEAD] else _whole_lines(prompt, home)
    for line in _own_words(head):
        if _is_substantial(line):
            return clean(line.strip().lstrip("#").lstrip(), home, TITLE_LENGTH), True
    return clean(head, home, TITLE_LENGTH), False


def _whole_lines(prompt: str, home: str) -> str:
    if len(prompt) > _PROMPT_HEAD:
        prompt = prompt[: prompt.rindex("\n", 0, _PROMPT_HEAD)]
    return redact(prompt, home)


def _own_words(text: str) -> list[str]:
    """The lines outside wrapper tags and code fences."""
    while (text := text.lstrip()).startswith("<"):
        tag = text[1 : text.find(">")].partition(" ")[0]
        _, closed, rest = text.partition(f"</{tag}>")
        if not closed:
            return [] if "_" in tag or "-" in tag else text.splitlines()
        text = rest
    return "\n".join(text.split("```")[::2]).splitlines()


def _is_substantial(line: str) -> bool:
    text = line.strip().lower()
    first = text.partition(" ")[0]
    is_log = (
        text.startswith(_LOG_OPENINGS)
        or first.endswith(("error:", "exception:"))
        or (first[:2].isdigit() and sum(map(first.count, "-:/")) >= 2)
        or line.startswith(("    ", "\t"))
    )
    if is_log:
        return False
    chinese = [char for char in text if char >= _FIRST_CJK and char.isalpha()]
    if sum(char not in _CHINESE_FILLER for char in chinese) > 1:
        return True
    words = [word.strip(".,!?:;") for word in text.split()]
    return len(words) > 1 and any(
        word[0] < _FIRST_CJK and word not in _FILLER for word in words if word
    )
