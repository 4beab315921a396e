"""How an agent words an ending in English. Its cues are in `english.txt`."""

# Word lists stay split strings: as literals they would take a line a word.
# ruff: noqa: SIM905

from agent_board.hooks.endings.cues import Language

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


class _English(Language):
    """Commands and reports of work are also recognised by their form, whatever the verb."""

    def normalise(self, text: str) -> str:
        words = f" ^ {text.lower().strip('*_').rstrip('.!?:)')} $ "
        for old, new in _REWRITES:
            words = words.replace(old, new)
        return f" {' '.join(words.split())} "

    def inline_choices(self, text: str) -> list[str]:
        from agent_board.hooks.endings.inline_choices import english_choices

        return english_choices(text, self)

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


ENGLISH = _English("english.txt", space=" ")
