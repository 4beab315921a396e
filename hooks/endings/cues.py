"""A small notation for wording, and the cues that each language fills in.

Phrases are plain substrings because compiling them as regular expressions would cost a hook
several times more than all of its other work.
"""

import os
from abc import ABC, abstractmethod


class Cue:
    """Rules such as `a|b * c ! d`: the phrase a or b, somewhere after it c, and nowhere d.

    In a normalised sentence `^` starts each clause and `$` ends the sentence. `space` is what
    separates words, so that a phrase matches only whole ones.
    """

    def __init__(self, rules: list[str], space: str) -> None:
        self._sources = rules
        self._space = space
        self._rules: list[_Rule] = []

    def __call__(self, words: str) -> bool:
        # Parsed on first use: most messages consult only a few of the cues.
        self._rules = self._rules or [_Rule(source, self._space) for source in self._sources]
        units = set(words.split() if self._space else words)
        return any(rule.matches(words) for rule in self._rules if not rule.keys.isdisjoint(units))


class _Rule:
    def __init__(self, source: str, space: str) -> None:
        wanted, _, self._unwanted = source.partition(" ! ")
        self._sequence = [part.split("|") for part in wanted.split(" * ")]
        self._space = space
        # The last word or character of each opening phrase: most sentences have none of them.
        openings = [phrase.rstrip(" ^$") for phrase in self._sequence[0]]
        self.keys = {p.rpartition(space)[2] if space else p[-1] for p in openings}

    def matches(self, words: str) -> bool:
        rest = words
        for phrases in self._sequence:
            ends = self._ends(phrases, rest)
            if not ends:
                return False
            rest = rest[min(ends) :]
        return not (self._unwanted and self._ends(self._unwanted.split("|"), words))

    def _ends(self, phrases: list[str], words: str) -> list[int]:
        space = self._space
        return [
            at + len(space + phrase)
            for phrase in phrases
            if phrase in words and (at := words.find(space + phrase + space)) >= 0
        ]


class Language(ABC):
    """Its file has a line `cue: rule` for each rule. An indented line continues the one above."""

    # Statements.
    waits: Cue  # Says outright that the agent waits for the person.
    requests: Cue  # Asks for an answer, a choice or a thing.
    tells_to_act: Cue  # Tells the person to act, which may be mere advice.
    pleads: Cue  # "Please ..."
    resumes: Cue  # What the agent will do once the person has acted.
    conditional: Cue  # Makes a request depend on the person's wish or on later trouble.
    approval: Cue  # A condition that is really a request for the go-ahead.
    offers: Cue
    suggests: Cue  # "I could ..."
    access: Cue  # Something that only the person can supply.
    speaker: Cue  # "I"
    addresses: Cue  # Speaks to the person.
    releases: Cue  # Says that nothing is wanted of the person.
    narrates: Cue  # Reports what a program or someone else asks.

    # Questions.
    unmarked_question: Cue  # A question even without its mark.
    inverted: Cue  # A question without its mark, if it ends the message unpunctuated.
    interrogative: Cue  # Starts like a question.
    proposes: Cue  # "Shall I ...?"
    volunteers: Cue  # "Want me to ...?"
    checks_in: Cue  # "Anything else?"
    extra: Cue  # The proposed work is an addition.
    goes_on: Cue  # The proposed work is the task itself.
    risky: Cue  # The proposed work needs consent, whatever is finished.
    wraps_up: Cue  # The proposed work only files what is finished: a commit, a pull request.
    alternative: Cue
    declines: Cue  # The other alternative is to do nothing.
    open_question: Cue
    deliberates: Cue  # Asks what to do.
    explains: Cue  # The kind of question that a writer answers themselves.
    answers: Cue  # Starts the answer to a rhetorical question.
    awaits_answer: Cue  # Follows a real question.

    # The state of the work.
    finished: Cue
    negates: Cue
    halted: Cue
    hindered: Cue  # A halt, unless finished work is reported after it.
    checking: Cue  # Being unable to check finished work is no halt.
    failed: Cue  # A halt, unless the message also reports finished work.
    optional: Cue

    # What introduces a list.
    own_questions: Cue
    content: Cue
    choices: Cue
    steps: Cue
    picks: Cue  # A sentence that asks to choose from a list.

    def __init__(self, file_name: str, space: str = "") -> None:
        with open(f"{os.path.dirname(__file__)}/{file_name}", "rb", buffering=0) as file:
            text = file.read().decode().replace("\n    |", "|").replace("\n    ", " ")
        rules: dict[str, list[str]] = {}
        for line in text.split("\n"):
            if line and line[0] != "#":
                name, _, rule = line.partition(": ")
                rules.setdefault(name, []).append(rule)
        for name, sources in rules.items():
            setattr(self, name, Cue(sources, space))

    @abstractmethod
    def normalise(self, text: str) -> str: ...

    @abstractmethod
    def inline_choices(self, text: str) -> list[str]:
        """The choices of a short "A or B?" question."""

    def instructs(self, words: str) -> bool:
        return self.tells_to_act(words)

    def done(self, words: str) -> bool:
        return self.finished(words)
