"""The sentences that the agent says in its own voice, each with its place in the message."""

from itertools import pairwise

from agent_board.hooks.endings.cues import LANGUAGES
from agent_board.hooks.endings.markdown import Block
from agent_board.hooks.endings.prose import HIDDEN, split_sentences

MOST_SENTENCES = 60
LONGEST_ANSWER = 12  # In a hint such as "(yes / no)".


class Sentence:
    def __init__(self, text: str, own: str, place: int, block: Block, usual_language: str) -> None:
        self.text = text
        self.place = place  # The index of its block.
        self.block = block
        self.answers = _hinted_answers(own)
        self.has_mark = _ends_with_question_mark(own)
        self.is_question = self.has_mark
        self._own = own
        self.usual_language = usual_language
        self._words = ""

    def says(self, *cues: str) -> bool:
        """Whether it has any of these cues."""
        if not self._words:
            # Left until needed: most of a long message is never consulted.
            self._language = LANGUAGES[LANGUAGES.name(self._own, self.usual_language)]
            self._words = self._language.normalise(_mark_hidden(self._own))
            self._units = self._language.units(self._words)
        return any(self._language.has(cue, self._words, self._units) for cue in cues)


def read_sentences(blocks: list[Block], likely_language: str = "") -> list[Sentence]:
    spoken = [
        (text, own, place, block)
        for place, block in enumerate(blocks)
        if block.kind in ("prose", "item", "heading")
        for text, own in split_sentences(block.text)
    ][-MOST_SENTENCES:]
    usual = LANGUAGES.name(" ".join(own for _, own, _, _ in spoken[-12:]), likely_language)
    sentences = [Sentence(*each, usual) for each in spoken]
    for sentence, after in pairwise(sentences):
        # As in "renamed it to valid? to follow the convention".
        if sentence.has_mark and after.place == sentence.place and after.text[0].islower():
            sentence.is_question = sentence.says("interrogative")
    return sentences


def lead_in(sentence: Sentence, sentences: list[Sentence]) -> list[Sentence]:
    """The line that introduces the list which a sentence is in."""
    above = [
        other
        for other in sentences
        if other.place < sentence.place and other.block.kind != "item" and not other.block.indent
    ]
    return [other for other in above if other.place == above[-1].place]


def _mark_hidden(own: str) -> str:
    while HIDDEN * 2 in own:
        own = own.replace(HIDDEN * 2, HIDDEN)
    return own.replace(HIDDEN, f" {HIDDEN} ")


def _hinted_answers(own: str) -> list[str]:
    """The answers after a question such as "Go on? (yes / no)"."""
    question, bracket, hint = own.replace("（", "(").replace("[", "(").rpartition("(")
    if not (bracket and question.rstrip().endswith(("?", "？"))):
        return []
    answers = [answer.strip() for answer in hint.rstrip(")）]*_ ").split("/")]
    plain = all(a.replace(" ", "").isalnum() and len(a) <= LONGEST_ANSWER for a in answers)
    return answers if plain and len(answers) > 1 else []


def _ends_with_question_mark(own: str) -> bool:
    """Whether nothing but decoration, or an aside in brackets, follows its last question mark."""
    at = max(map(own.rfind, "?？؟"))
    head, rest = own[: max(at, 0)].rstrip(" \xa0\u202f"), own[at + 1 :].strip()
    is_bare = rest.startswith(("(", "[", "（")) or not any(map(str.isalnum, rest))
    # A mark after a symbol is an operator or a placeholder.
    return is_bare and bool(head) and not head.endswith(("(", "=", ":", ",", "?"))
