"""What a prompt says: the person's own words, a title, and whether it begins another job."""

from agent_board.board.core.cleaning import clean, redact
from agent_board.board.core.sessions import LABEL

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
# Editors put their own context above the request, or below it.
_REQUEST_FOLLOWS = "\n## My request"
_CONTEXT_FOLLOWS = ("\n--- Cursor Command:", "\n<context ref=")
_EDITOR_OPENINGS = ("Context from my IDE setup:", "Files mentioned by the user:")
_PLAN_OPENING = "Implement the following plan:"
_TAGS_AROUND_OWN_WORDS = ("user_query", "user_request")
_MOST_TAGS = 50
_PLACEHOLDERS = ("[Image #", "[Image: ", "[Pasted text #")
_TOP_FOLDERS = ("bin", "dev", "etc", "home", "mnt", "opt", "tmp", "usr", "var")
_SECTION_NAMES = ("plan", "implementation plan", "context", "summary", "overview", "goal")
# With one of these, a prompt speaks of the work in hand.
_POINTING_BACK = frozenset(
    "above again also instead it its same still that them these this those too".split()  # noqa: SIM905
)
_CHINESE_POINTING_BACK = "它这這那也还還再刚剛"
_SAYS_LITTLE = _FILLER.union(
    """about add an are as at be but by can change check could create first fix for get in into is
    make more my need new not of or our read run should so some test tests thing update use want we
    what when why will would write""".split()  # noqa: SIM905
)
_STEM_LENGTH = 5


def own_words(prompt: str) -> str:
    """What the person said, less all that a program put around it. It is not yet redacted."""
    if replies := _replies(prompt):
        return "\n".join(filter(None, map(_answer, replies)))
    text = _outside_tags(_outside_editor_context(prompt))
    for opening in _PLACEHOLDERS:
        first, *others = text.split(opening)
        text = first + "".join(rest.partition("]")[2].lstrip(" ") for rest in others)
    if text.lstrip().startswith(_PLAN_OPENING):
        return _plan_name(text.lstrip().removeprefix(_PLAN_OPENING))
    return _without_command(text.strip())


def title_from_prompt(prompt: str, home: str) -> tuple[str, bool]:
    """The first line of its own words that says something, and True; else their opening."""
    text = own_words(prompt)
    # The last line of a cut prompt may hold half a secret, which no pattern would catch.
    head = clean(text, home) if "\n" not in text[:_PROMPT_HEAD] else _whole_lines(text, home)
    if all(_answer(reply) == reply for reply in _replies(prompt)):  # An answer names no job.
        for line in "\n".join(head.split("```")[::2]).splitlines():
            if _is_substantial(line := _without_link_targets(line)):
                return clean(line.strip().lstrip("#").lstrip(), home, TITLE_LENGTH), True
    return clean(head, home, TITLE_LENGTH), False


def is_unrelated(text: str, earlier: str) -> bool:
    """Whether it has a subject of its own: it shares none with `earlier`, nor points back."""
    if not _POINTING_BACK.isdisjoint(_words(text)) or set(_CHINESE_POINTING_BACK) & set(text):
        return False
    return bool(_subjects(text)) and not shares_subject(text, earlier)


def shares_subject(first: str, second: str) -> bool:
    return not _subjects(first).isdisjoint(_subjects(second))


def _words(text: str) -> list[str]:
    return "".join(char if char.isalnum() else " " for char in text.lower()).split()


def _subjects(text: str) -> set[str]:
    """The starts of its distinctive words; for scripts without spaces, each pair of characters."""
    found: set[str] = set()
    for word in _words(text):
        if max(word) >= _FIRST_CJK:
            found.update(word[at : at + 2] for at in range(len(word) - 1))
        elif len(word) > 1 and word not in _SAYS_LITTLE:
            found.add(word.removesuffix("s")[:_STEM_LENGTH])
    return found


def _replies(prompt: str) -> list[str]:
    """The board's messages in a prompt. Claude Code puts them inside tags of its own."""
    if not prompt.lstrip().startswith((LABEL, "<task-notification>")):
        return []
    messages = (rest.partition("]")[2] for rest in prompt.split(LABEL)[1:])
    return [message.partition("</system-reminder>")[0].strip() for message in messages]


def _answer(reply: str) -> str:
    """A message of the board's, less the board's wording in any language."""
    from agent_board.board.language import LANGUAGES, Words

    for words in (Words(language, "replies") for language in LANGUAGES):
        before, _, after = words.say("replyTo", question="\0", answer="").partition("\0")
        if reply.startswith(before) and after in reply:
            return reply.partition(after)[2]
        if reply == words["tryAgain"] or words.say("itemAnswered", id="") in reply:
            return ""
    return reply


def _outside_editor_context(text: str) -> str:
    is_wrapped = text.lstrip("# \n").startswith(_EDITOR_OPENINGS)
    if is_wrapped or text.lstrip().startswith(("#", "<")):
        _, found, request = text.partition(_REQUEST_FOLLOWS)
        if found or is_wrapped:
            text = request.partition(":")[2]
    for opening in _CONTEXT_FOLLOWS:
        text = text.partition(opening)[0]
    return text


def _outside_tags(text: str) -> str:
    """Less the tags that it begins with. A slash command in tags comes out as it was typed."""
    for _ in range(_MOST_TAGS):
        if not (text := text.lstrip()).startswith("<"):
            break
        opening, _, rest = text[1:].partition(">")
        tag = opening.partition(" ")[0]
        inside, closed, rest = rest.partition(f"</{tag}>")
        is_wrapper = "_" in tag or "-" in tag or tag == "image"
        if not closed:
            return "" if is_wrapper else text
        if tag == "command-args":
            return f"/command {inside}"
        if tag in _TAGS_AROUND_OWN_WORDS or not (is_wrapper or rest.strip()):
            return inside
        text = rest
    return text


def _plan_name(plan: str) -> str:
    """A model wrote the plan that the person approved, so its heading stands for all of it."""
    lines = [line.lstrip("# ").strip() for line in plan.strip().splitlines()]
    name = next((line for line in lines if line and line.lower() not in _SECTION_NAMES), "")
    kind, _, rest = name.partition(":")
    return rest.strip() if kind.lower() in _SECTION_NAMES else name


def _without_command(text: str) -> str:
    """What follows a slash command counts if it says something, as `/model opus` does not."""
    if not text.startswith("/"):
        return text
    command = text.split(None, 1)[0]
    if command[1:] in _TOP_FOLDERS or "/" in command[1:] or "." in command:
        return text  # A path.
    rest = text.removeprefix(command).strip()
    return rest if any(map(_is_substantial, rest[:_PROMPT_HEAD].splitlines())) else ""


def _without_link_targets(line: str) -> str:
    """Editors turn the name of a file into `[name](path)`."""
    line, *others = line.split("](")
    for rest in others:
        before, opened, name = line.rpartition("[")
        is_link = opened and ")" in rest and not before[-1:].isalnum()  # Not `handlers[0](x)`.
        line = before + name + rest.partition(")")[2] if is_link else f"{line}]({rest}"
    return line


def _whole_lines(prompt: str, home: str) -> str:
    if len(prompt) > _PROMPT_HEAD:
        prompt = prompt[: prompt.rindex("\n", 0, _PROMPT_HEAD)]
    return redact(prompt, home)


def _is_substantial(line: str) -> bool:
    text = line.strip().lower()
    first = text.partition(" ")[0]
    is_log = (
        text.startswith(_LOG_OPENINGS)
        or first.endswith(("error:", "exception:"))
        or (first[:2].isdigit() and sum(map(first.count, "-:/")) >= 2)
        or line.startswith(("    ", "\t"))
    )
    if is_log or text.strip('"#: ') in _SECTION_NAMES:
        return False
    chinese = [char for char in text if char >= _FIRST_CJK and char.isalpha()]
    if sum(char not in _CHINESE_FILLER for char in chinese) > 1:
        return True
    words = [word.strip(".,!?:;") for word in text.split()]
    return len(words) > 1 and any(
        word[0] < _FIRST_CJK and word not in _FILLER for word in words if word
    )
