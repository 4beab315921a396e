"""A small notation for wording, and the files in `languages/` that are written in it.

Phrases are plain substrings because compiling them as regular expressions would cost a hook
several times more than all of its other work.
"""

import os

FOLDER = f"{os.path.dirname(__file__)}/languages"
_PUNCTUATION = {
    **dict.fromkeys(map(ord, ",;()—–→，；：（）、"), " ^ "),
    **dict.fromkeys(map(ord, "*¿¡«»\ufe0f"), " "),
    ord("’"): "'",
}


class Language:
    """The cues of one language. `languages/english.txt` says what each is for.

    A rule such as `a|b * c ! d` wants the phrase a or b, somewhere after it c, and nowhere d.
    `^` starts each clause and `$` ends the sentence.
    """

    def __init__(self, name: str) -> None:
        self._lines = _read(name)
        # Where spaces separate words, a phrase matches only whole ones.
        self._space = "" if self._lines.get("spaces") == ["no"] else " "
        self._rewrites = [
            pair.replace("_", " ").split(">")
            for line in self._lines.get("rewrite", ())
            for pair in line.split("|")
        ]
        self._folds = str.maketrans(*self._lines.get("fold", ("", "")))
        self._cues: dict[str, list[_Rule]] = {}

    def normalise(self, text: str) -> str:
        text = text.lower().strip("*_").rstrip(".!?:)。！？：）~～ ").translate(_PUNCTUATION)
        # An emoji in front must not hide how the sentence starts.
        start = next((at for at, char in enumerate(text) if char.isalnum() or char in "§^"), 0)
        if text[:start].strip():
            text = f"{text[:start]} ^ {text[start:]}"
        words = f" ^ {text.translate(self._folds)} $ "
        for mark in (": ", " - ", " -- ", ". ", "? ", "! "):
            words = words.replace(mark, " ^ ")
        for old, new in self._rewrites:
            words = words.replace(old, new)
        return self._space.join(("", *words.split(), ""))

    def units(self, words: str) -> set[str]:
        return set(words.split() if self._space else words)

    def has(self, cue: str, words: str, units: set[str]) -> bool:
        # Parsed on first use: most messages consult only a few of the cues.
        if cue not in self._cues:
            self._cues[cue] = [_Rule(line, self._space) for line in self._lines.get(cue, ())]
        for rule in self._cues[cue]:
            if not rule.keys.isdisjoint(units) and rule.matches(words):
                return True
        return False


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


def _read(name: str) -> dict[str, list[str]]:
    """A file's `key: value` lines. An indented line continues the one above."""
    with open(f"{FOLDER}/{name}.txt", "rb", buffering=0) as file:
        text = file.read().decode().replace("\r", "")
    values: dict[str, list[str]] = {}
    for line in text.replace("\n    |", "|").replace("\n    ", " ").split("\n"):
        if line and line[0] != "#":
            key, _, value = line.partition(": ")
            values.setdefault(key, []).append(value)
    return values


class Languages:
    """Tells a text's language by `languages/index.txt`, and loads it on first use."""

    def __init__(self) -> None:
        signs = {name: " ".join(lines).split() for name, lines in _read("index").items()}
        self.option_words = signs.pop("option_words")
        self._scripts = {name: own[0].split("..") for name, own in signs.items() if ".." in own[0]}
        self._words = {name: set(own) for name, own in signs.items() if name not in self._scripts}
        self._loaded: dict[str, Language] = {}

    def name(self, text: str, usual: str = "") -> str:
        """`usual` is the language of the text around it, which settles a tie."""
        if not text.isascii():
            for name, (first, last) in self._scripts.items():
                letters = sum(first <= char <= last for char in text)
                if 2 * letters > text.count(" "):
                    return name
        words = text.lower().replace("¿", " ¿ ").replace("?", " ").split()
        scores = {name: len(signs.intersection(words)) for name, signs in self._words.items()}
        best = max(scores, key=scores.__getitem__)
        return usual if scores.get(usual) == scores[best] else best

    def __getitem__(self, name: str) -> Language:
        if name not in self._loaded:
            self._loaded[name] = Language(name)
        return self._loaded[name]


LANGUAGES = Languages()
