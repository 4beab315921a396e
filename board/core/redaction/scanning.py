"""Finding where words and values start and end."""

Span = tuple[int, int]

DIGITS = "0123456789"
LOWER = "abcdefghijklmnopqrstuvwxyz"
ALNUM = LOWER + LOWER.upper() + DIGITS
NAME = ALNUM + "-_."
SYMBOLS = "!@#$%^&*+"
# Latin and Cyrillic: a bare word ends where Chinese, or an earlier mask, begins.
WORD = (
    ALNUM
    + SYMBOLS
    + "-_./:,;?~|\\()[]{}<>"
    + "".join(map(chr, (*range(0xA1, 0x180), *range(0x410, 0x450))))
)
QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’", "「": "」"}
# A value is judged by this much of its start.
SAMPLE = 160

_CLASSES = {
    **dict.fromkeys(LOWER, "a"),
    **dict.fromkeys(LOWER.upper(), "A"),
    **dict.fromkeys(DIGITS, "0"),
    **dict.fromkeys(SYMBOLS, "!"),
}
_SHAPES = "".join(_CLASSES.get(chr(code), " ") for code in range(256)).encode()
_VALUE = WORD + "="


def shape_of(text: str) -> str:
    """Each character's class, in its place: `Ab1#-` is `Aa0! `."""
    return text.encode("ascii", "replace").translate(_SHAPES).decode()


def run_end(text: str, at: int, characters: str) -> int:
    """Where the run of `characters` that starts at `at` ends."""
    while True:
        piece = text[at : at + 64]
        size = len(piece) - len(piece.lstrip(characters))
        at += size
        if size < 64:
            return at


def run_start(text: str, at: int, characters: str) -> int:
    """Where the run of `characters` that ends at `at` starts."""
    while True:
        piece = text[max(0, at - 64) : at]
        size = len(piece) - len(piece.rstrip(characters))
        at -= size
        if size < 64:
            return at


def assigns_at(text: str, at: int) -> bool:
    """Whether there is an `=` with a value after it, and not the padding that ends base64."""
    return text.startswith("=", at) and shape_of(text[at + 1 : at + 2]).strip() != ""


def words_of(text: str) -> list[str]:
    """The words and numbers in a name or a phrase: `getAPIKey_2` has `get`, `API`, `Key`, `2`."""
    shape = shape_of(text).replace("!", " ")
    # Mark each letter or digit that starts a word.
    marked = shape.replace("Aa", "^a").replace("aA", "a^").replace("0A", "0^").replace("0a", "0^")
    words: list[str] = []
    last = " "
    for character, kind, mark in zip(text, shape, marked, strict=True):
        if mark == "^" or (kind != " " and (last == " " or (kind == "0" and last != "0"))):
            words.append(character)
        elif kind != " ":
            words[-1] += character
        last = kind
    return words


def value_at(text: str, at: int) -> tuple[int, int, bool]:
    """The span of the bare word or the quoted string, closed or not, at `at`; and if quoted."""
    escaped = text.startswith(('\\"', "\\'"), at)
    if closing := QUOTES.get(text[at + escaped : at + escaped + 1]):
        start = at + escaped + 1
        return start, _string_end(text, start, "\\" * escaped + closing), True
    word = text[at : run_end(text, at, _VALUE)]
    return at, at + len(word.rstrip(",;.:?)]}\\")), False


def _string_end(text: str, start: int, closing: str) -> int:
    end = start
    while end < len(text) and text[end] != "\n" and not text.startswith(closing, end):
        end += 2 if text[end] == "\\" else 1
    return min(end, len(text))
