"""How an agent words an ending in English. Its cues are in `english.txt`."""

# Word lists stay split strings: as literals they would take a line a word.
# ruff: noqa: SIM905

from agent_board.hooks.endings.cues import Language
from agent_board.hooks.endings.prose import after_last, split_at

MOST_WORDS = 9
MOST_NOUN_WORDS = 4

_REWRITES = [
    pair.split(">")
    for pair in (
        "’>'|can't>cannot|can not >cannot |won't>will not|n't> not|'ll> will|'d> would|'m> am"
        "|'re> are|'ve> have|let's>let us|'s> is| - > ^ | -- > ^ |,> ^ |;> ^ |: > ^ |—> ^ |–> ^ "
        "|(> ^ |)> ^ |. > |? > |! > |*> | just > | simply > | still > | really > | actually > "
        "| kindly > please | okay > ok |let me know>tell me| lmk > tell me | ping me > tell me "
        "| give me a shout > tell me | am unable to > cannot | am not able to > cannot "
        "|will not be able to>cannot| was not able to > could not | was unable to > could not "
        "|would you like>do you want|you would like>you want| go-ahead > approval "
        "| green light > approval | sign-off > approval | thumbs up > approval "
        "| i am going to > i will | i will need > i need | i would need > i need "
        "| i only need > i need | i do need > i need | i also need > i need "
        "| you will need > you need | you will have to > you need to "
    ).split("|")
]
_IMPERATIVES = frozenset(
    (
        "accept add allow answer apply approve attach authenticate authorise authorize check "
        "choose clear click close commit complete configure confirm connect copy create delete "
        "disable download drop edit enable enter execute exit export fill finish fix flip "
        "forward free generate get give go grab grant have hit install kill launch load log "
        "login look make merge mount move open paste pick place plug point press provide pull "
        "push put quit re-authenticate re-run reboot reconnect refresh relaunch reload remove "
        "renew replace reply reproduce rerun resolve restart retry review rotate run save say "
        "scan select send set share sign specify start stash stop supply switch take tap test "
        "toggle trigger try turn type unlock update upload verify visit"
    ).split()
)
# After one of these, the word before it was a noun: "Test is green", "Export of 2 GB".
_AFTER_NOUN = frozenset(
    "^ $ is was are were has of now complete completed done failed passed works results".split()
)
# Any other first word is a command if an object follows it: "Reseat the cable".
_OBJECTS = frozenset("the it them a an your me".split())
_NOT_VERBS = frozenset(
    (
        "about after all also although and at because before both built but by either even for "
        "found from given got here however if in inside instead kept left like made maybe "
        "neither not note now of on once only otherwise over per ran read rewrote right see "
        "since so still then though to today took under unlike until what when where whether "
        "while why with within without wrote a an everything i it my no nothing one that the "
        "there these those we you your"
    ).split()
)
_BEFORE_IMPERATIVE = ("^", "so", "then", "either", "now", "first")
_CHANGE_NOTHING = frozenset(
    (
        "asked assumed attempted based blocked checked compared confirmed considered denied "
        "diagnosed drafted examined expected expired failed identified inspected investigated "
        "listed located looked narrowed need needed noticed outlined paused planned prepared "
        "proceed proposed refused rejected reproduced reviewed searched skipped staged started "
        "stopped traced tracked tried used wanted wondered"
    ).split()
)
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


class _English(Language):
    """Commands and reports of work are also recognised by their form, whatever the verb."""

    def normalise(self, text: str) -> str:
        words = f" ^ {text.lower().strip('*_').rstrip('.!?:)')} $ "
        for old, new in _REWRITES:
            words = words.replace(old, new)
        return f" {' '.join(words.split())} "

    def inline_choices(self, text: str) -> list[str]:
        body = after_last(text, (": ", " — ", " – ", "—")).rstrip("?.) ")
        parts = split_at(body, (", or ", " or "))
        if len(parts) != 2 or parts[1].lower().startswith(_NOT_A_CHOICE):
            return []
        if self.declines(self.normalise(body)):
            return []  # "Shall I, or not?" lists no choices.
        start, last = _without_opener(parts[0]), _without_opener(parts[1])
        has_opener = start != parts[0]
        is_short = len(body.split()) <= MOST_NOUN_WORDS or _first_word(body) in _VERBS
        is_bare = (is_short or not text.startswith(body)) and not body.lower().startswith("do you")
        if _first_word(start) in ("should", "is", "which"):
            is_bare = False
        elif not (has_opener or is_bare):
            return []
        first, *middle = split_at(start, (", ",))
        if last != parts[1] or _first_word(last) in _VERBS or last.startswith(("just ", "only ")):
            labels, limit = [first, *middle, last], MOST_WORDS if has_opener or is_bare else 0
        elif is_bare and not has_opener:
            labels, limit = [first, *middle, last], MOST_WORDS
        else:
            labels, limit = _nouns(first, middle, last), MOST_NOUN_WORDS
        return labels if all(len(label.split()) <= limit for label in labels) else []

    def instructs(self, words: str) -> bool:
        return self.tells_to_act(words) or _has_imperative(words.split())

    def done(self, words: str) -> bool:
        return self.finished(words) or _reports_change(words.split())


def _has_imperative(words: list[str]) -> bool:
    leads_on = _OBJECTS.intersection(words[2:3]) or " and i will " in " ".join(words)
    return bool(leads_on and _may_be_verb(words[1])) or any(
        verb in _IMPERATIVES and before in _BEFORE_IMPERATIVE and after not in _AFTER_NOUN
        for before, verb, after in zip(words, words[1:], words[2:], strict=False)
    )


def _reports_change(words: list[str]) -> bool:
    """As in "I tidied the imports" or "Tidied the imports"."""
    verb = next((word for word in words if word not in ("^", "i", "have", "also")), "")
    return verb.endswith("ed") and verb not in _CHANGE_NOTHING


def _may_be_verb(word: str) -> bool:
    return word.isalpha() and word not in _NOT_VERBS and not word.endswith(("ed", "ing", "ly", "s"))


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


ENGLISH = _English("english.txt", space=" ")
