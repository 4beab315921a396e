"""Whether what follows a secret's name is the secret, or only prose, code or a placeholder."""

from agent_board.board.core.redaction.cues import KEY, LOGIN, MAYBE_KEY, PASSWORD
from agent_board.board.core.redaction.looks import (
    has_id_prefix,
    is_code,
    is_hex,
    is_key_like,
    is_password_like,
    is_path,
    is_placeholder,
    is_random,
)
from agent_board.board.core.redaction.scanning import NAME, run_end, value_at, words_of

# How a value is tied to its name: as prose also might (`password: reset page`, `password is
# wrong`), or as only a program would (`PASSWORD=x`, `<password>x`, `--password x`).
SPACE, LOOSE, TIGHT = range(3)
# Words with which a sentence goes on.
PROSE = frozenset(
    """a an the and or but if of to in on at by for from with as is are was be not no now it this
    that you your we my i can will must should only when still also just same set unset empty blank
    missing wrong invalid incorrect correct valid expired ok fine done fixed weak strong short long
    secure unchanged unknown flag option argument here there below above what how see use used
    stored hashed changed updated rotated saved removed failed rejected accepted ignored needed
    random default lost known sent shown plain plaintext sensitive safe either then always
    never already probably there's written read given kept left shorter longer identical
    reset gone bad good right different visible encrypted present new old""".split()  # noqa: SIM905
)


def is_secret_value(name: str, kind: int, tie: int, rest: str, at: int) -> bool:
    start, end, is_quoted = value_at(rest, at)
    value = rest[start:end] if is_quoted else first_field(rest[start:end])
    if not value:
        return kind == PASSWORD and tie == TIGHT and rest[at : at + 1].isalpha()  # Chinese
    if is_placeholder(rest[start : end + 3] if rest.startswith("...", end) else value):
        return False
    if value.startswith(("--", "http://", "https://")) or _is_reference(name, value, is_quoted):
        return False
    return _suits(name, kind, tie, value, is_quoted, rest[end:])


def _suits(name: str, kind: int, tie: int, value: str, is_quoted: bool, after: str) -> bool:
    """The less sure a name is, the more its value has to look like a secret."""
    if name.lower() == "basic":
        return len(value) % 4 == 0 and len(value) >= 8 and is_random(value.rstrip("="))
    if name.lower() == "pass" and (tie == TIGHT or is_quoted) and tie != SPACE:
        kind = MAYBE_KEY if value.isdigit() else PASSWORD
    if name.lower() == "token" and tie == TIGHT and len(value) >= 6 and not value.isdigit():
        kind = KEY
    if kind == LOGIN:
        is_id = is_hex(value) and not name.lower().endswith(("login", "sid", "code"))
        is_id = is_id or has_id_prefix(value)
        return tie == TIGHT and len(value) >= 16 and is_key_like(value) and not is_id
    if name.lower().endswith("pin") and value.isdigit():
        return len(value) >= 4 and tie != SPACE
    if kind == MAYBE_KEY or (tie == SPACE and not is_quoted):
        is_told = tie != SPACE or kind > MAYBE_KEY or name.lower() == "bearer"
        is_phrase = kind == PASSWORD and (
            _is_joined_phrase(value) or (value.isdigit() and len(value) >= 6)
        )
        return is_told and (is_key_like(value) or is_password_like(value) or is_phrase)
    return _is_given(kind, tie, value, is_quoted, after)


def _is_given(kind: int, tie: int, value: str, is_quoted: bool, after: str) -> bool:
    """For a name that surely is a secret's: whether this is its value, and not more prose."""
    if value.lower() in PROSE or len(value) < 3 + value.isdigit():
        return False
    if is_key_like(value) or is_password_like(value) or _is_joined_phrase(value):
        return True
    if is_quoted:
        is_sentence = " " in value and (value[0].isupper() or "passw" in value)
        is_sentence = is_sentence and not PROSE.isdisjoint(value.lower().split())
        return not is_sentence and (tie != SPACE or (kind == PASSWORD and after[:1] != "`"))
    if tie == TIGHT:
        return not value.startswith(("-", "<", ">", "|", "&"))
    return _is_last_word(kind, value, after)


def _is_last_word(kind: int, value: str, after: str) -> bool:
    """A plain word is the value only if it tells of no state, and no sentence goes on from it."""
    if value.isdigit():
        return kind == PASSWORD or len(value) >= 8
    if kind != PASSWORD and not (len(value) >= 8 and value.isalnum() and value.islower()):
        return False
    if value.isalpha() and value.endswith(("ed", "ing", "ly", "ble", "ic", "ory", "ive")):
        return False
    following = after.lstrip(" ").partition(" ")[0]
    is_camel_case = value[0].islower() and not value.islower()
    ends_clause = after[:1] in "\n\r.,，。" or following.endswith(":") or following in ("-", "#")
    return ends_clause or is_camel_case


def _is_joined_phrase(value: str) -> bool:
    """As password managers make them: `otter-lantern-quilt`."""
    words = value.lower().split("-")
    return len(words) > 2 and all(word.isalnum() and word not in PROSE for word in words)


def _is_reference(name: str, value: str, is_quoted: bool) -> bool:
    """Code or a path that leads to the secret, or another name for it."""
    if value.startswith(("/", "./", "~/", "../")) and (is_path(value) or value[1:].isalpha()):
        return True
    if value.replace("_", "").isalpha() and "_" in value and value.isupper():
        return True
    if is_quoted:
        return value.lower() == name.lower() and not name.isupper()
    if is_code(value):
        return True
    is_name = value.replace("_", "").isalpha() and not name.isupper()
    return is_name and _last_word(value) == _last_word(name)


def _last_word(name: str) -> str:
    return "".join(words_of(name)[-1:]).lower()


def first_field(value: str) -> str:
    """Up to where the next field starts, as in `a&page=2`, `a;Host=db` or `a</password>`."""
    value = value.partition("</")[0].partition("\\n")[0]
    for at, character in enumerate(value):
        if character in ",;&":
            end = run_end(value, at + 1, NAME)
            if end > at + 1 and value.startswith("=", end):
                return value[:at]
    return value
