"""Finding the value that a secret's name is given, in code, a config file, a header or a flag."""

from agent_board.board.core.redaction.cues import KEY, LOGIN, MAYBE_KEY, PASSWORD, Cue
from agent_board.board.core.redaction.scanning import (
    ALNUM,
    LOWER,
    NAME,
    QUOTES,
    SAMPLE,
    Span,
    run_end,
    value_at,
    words_of,
)
from agent_board.board.core.redaction.words import (
    has_id_prefix,
    is_code,
    is_hex,
    is_key_like,
    is_password_like,
    is_path,
    is_placeholder,
    is_random,
)

_SIGNS = (":=", "=>", "?=", "->", "=", ":", "：", "＝", "是", "为", "為", "は")
_SCHEMES = ("bearer", "basic", "token", "bot", "digest", "negotiate", "ntlm", "apikey", "oauth")
# How a value is tied to its name: as prose also might (`password: reset page`, `password is
# wrong`), or as only a program would (`PASSWORD=x`, `<password>x`, `--password x`).
_SPACE, _LOOSE, _TIGHT = range(3)
# Words with which a sentence goes on.
_PROSE = frozenset(
    """a an the and or but if of to in on at by for from with as is are was be not no now it this
    that you your we my i can will must should only when still also just same set unset empty blank
    missing wrong invalid incorrect correct valid expired ok fine done fixed weak strong short long
    secure unchanged unknown flag option argument here there below above what how see use used
    stored hashed changed updated rotated saved removed failed rejected accepted ignored needed
    random default lost known sent shown plain plaintext sensitive safe either then always
    never already probably there's written read given kept left shorter longer identical
    reset gone bad good right different visible encrypted present new old""".split()  # noqa: SIM905
)


def assigned_values(text: str, cues: list[Cue]) -> list[Span]:
    spans: list[Span] = []
    cookies_end = 0
    for start, end, kind in cues:
        if spans and spans[-1][0] <= start < spans[-1][1]:
            continue
        # All judging is done on a bounded stretch; only a secret is followed to its end.
        name, rest = text[start:end], text[end : end + SAMPLE]
        before = text[max(0, start - 64) : start]
        if not (link := _link(before, name, rest)):
            continue
        at, tie = link
        lower = name.lower()
        if lower.endswith("authorization") and tie != _SPACE:
            at, kind, tie = _after_scheme(rest, at)
        if lower.endswith(("cookie", "cookies")) and tie != _SPACE and "=" in rest[at:][:40]:
            if start >= cookies_end:
                values, cookies_end = _cookies(text, end + at)
                spans += values
        elif kind == PASSWORD and (size := _phrase_size(lower, rest[at:])):
            spans.append((end + at, end + at + size))
        elif _is_secret_value(name, kind, tie, rest, at):
            spans.append(_whole_value(text, end + at))
    return [(start, end) for start, end in spans if end > start]


def _link(before: str, name: str, rest: str) -> tuple[int, int] | None:
    """Where in `rest`, the text after a name, its value would start; and how it is tied."""
    closed = run_end(rest, 0, "\\\"'`*]")
    at = run_end(rest, closed, " \t")
    if (pair := _paired_value(rest, at)) is not None:
        return pair, _TIGHT
    if rest.startswith(" --value "):
        return len(" --value "), _TIGHT
    if rest.startswith(":-") and before.endswith("${"):
        return len(":-"), _TIGHT
    if rest.startswith(("==", "::", "://", "=~"), at):
        return None
    if rest.startswith(_SIGNS, at):
        return _after_sign(name, rest, at)
    if rest.startswith(">", closed) and "</" in rest:
        return closed + 1, _TIGHT
    if rest.startswith((",", "("), at):  # `setenv("PASSWORD", "x")`, `setPassword("x")`
        is_call = (closed and "(" in before[-3:]) if rest[at] == "," else at == 0
        at = run_end(rest, at + 1, " ")
        return (at, _SPACE) if is_call and rest[at : at + 1] in QUOTES else None
    if at == closed or closed:
        return None
    return _after_space(before, name, rest, at)


def _after_space(before: str, name: str, rest: str, at: int) -> tuple[int, int]:
    if rest[at : at + 3].lower() in ("is ", "by "):
        is_plain = name.isalpha() and "-" not in rest[:20]  # Not `API_KEY is`, `is read-only`.
        return run_end(rest, at + 3, " "), _LOOSE if is_plain else _SPACE
    told = rest.find(" is ", 0, 48)
    if told > 0 and rest.startswith(("for ", "of ", "on ", "to "), at):
        return told + len(" is "), _SPACE
    return at, _TIGHT if _takes_next_word(before, name) else _SPACE


def _takes_next_word(before: str, name: str) -> bool:
    """A flag, a config file's directive, `ENV NAME value`, or a line of `.netrc`."""
    words = before.split()
    return (
        (name.startswith("-") and len(name) > 3)
        or name in ("requirepass", "masterauth", "rootpw", "bindpw")
        or (name.isupper() and before.endswith(("ENV ", "setenv ", "setx ", " -x ", " -gx ")))
        or (name == "password" and words[-2:-1] == ["login"] and "machine" in words)
    )


def _paired_value(rest: str, at: int) -> int | None:
    """Where the value starts in `name: PASSWORD value: x`, whether YAML, JSON or XML."""
    field = run_end(rest, at, " \t\r\n,{\\\"'")
    end = run_end(rest, field, ALNUM + ":")
    sign = run_end(rest, end, " \\\"'")
    has_sign = rest[end - 1 : end] == ":" or rest.startswith((":", "="), sign)
    if not has_sign or not rest[field:end].lower().rstrip(":").endswith(("value", "default")):
        return None
    return run_end(rest, end if rest[end - 1] == ":" else sign + 1, " ")


def _after_sign(name: str, rest: str, at: int) -> tuple[int, int]:
    sign = next(sign for sign in _SIGNS if rest.startswith(sign, at))
    end = at + len(sign)
    if sign == ":":  # A type may come first: `API_KEY: str = "x"`.
        kind, equals, _ = rest[end : end + 32].partition(" = ")
        if equals and len(kind.replace(" | ", "").split()) == 1:
            return end + len(kind) + len(equals), _LOOSE
    for skipped in ("**", ":", "：", " |-", " >-", " | ", " > ", " |\n"):
        end += len(skipped) * rest.startswith(skipped, end)
    start = run_end(rest, end, " \t" if sign == "=" else " \t\r\n")
    start += rest.startswith(("b'", 'b"', "r'", 'r"', "N'"), start)
    if sign == ":":  # OpenSSL has `pass:x`.
        is_tight = (name.isupper() and "_" in name) or (name == "pass" and start == end)
    else:
        is_tight = sign == "=" and start == end
    return start, _TIGHT if is_tight else _LOOSE


def _after_scheme(rest: str, at: int) -> tuple[int, int, int]:
    """An `Authorization` header's credentials come after a scheme, which may be anything."""
    start = run_end(rest, at, "\\\"'`")
    scheme, space, following = rest[start:].partition(" ")
    if not space or len(scheme) > 24 or scheme.strip(ALNUM + "-") or is_password_like(scheme):
        return at, KEY, _LOOSE
    is_known = scheme.lower() in _SCHEMES and following.partition(" ")[0] not in _PROSE
    return start + len(scheme) + 1, KEY if is_known else MAYBE_KEY, _LOOSE


def _whole_value(text: str, at: int) -> Span:
    head = text[at : at + SAMPLE]
    start, end, is_quoted = value_at(head, 0)
    if not is_quoted and (size := len(_first_field(head[:end]))) < end:
        return at, at + size
    start, end, _ = value_at(text, at)
    if start == end:  # Chinese
        while text[end : end + 1].isalnum():
            end += 1
    return start, end


def _phrase_size(name: str, rest: str) -> int:
    """The length of a passphrase in several words, or of an app password in four groups."""
    words = rest[: run_end(rest, 0, LOWER + " ")].split(" ")
    if [len(word) for word in words[:4]] == [4] * 4 and is_random("".join(words[:4])):
        return 19
    if not name.endswith(("phrase", "mnemonic")):
        return 0
    size = next((at for at, word in enumerate(words) if not word or word in _PROSE), len(words))
    return len(" ".join(words[:size])) if size >= 4 else 0


def _cookies(text: str, at: int) -> tuple[list[Span], int]:
    """The values in `a=1; b=2` that could be credentials, and where the list ends."""
    spans = []
    at += text[at] in QUOTES
    while text.startswith("=", equals := run_end(text, at, NAME)):
        at = run_end(text, equals + 1, NAME + "%+/=:|~!*$@#")
        value = text[equals + 1 : at][:SAMPLE]
        if is_key_like(value) or is_password_like(value):
            spans.append((equals + 1, at))
        at = run_end(text, at, "; ")
    return spans, at


def _is_secret_value(name: str, kind: int, tie: int, rest: str, at: int) -> bool:
    """Whether what follows the name is the secret, or only prose, code or a placeholder."""
    start, end, is_quoted = value_at(rest, at)
    value = rest[start:end] if is_quoted else _first_field(rest[start:end])
    if not value:
        return kind == PASSWORD and tie == _TIGHT and rest[at : at + 1].isalpha()  # Chinese
    if is_placeholder(rest[start : end + 3] if rest.startswith("...", end) else value):
        return False
    if value.startswith(("--", "http://", "https://")) or _is_reference(name, value, is_quoted):
        return False
    return _suits(name, kind, tie, value, is_quoted, rest[end:])


def _suits(name: str, kind: int, tie: int, value: str, is_quoted: bool, after: str) -> bool:
    """The less sure a name is, the more its value has to look like a secret."""
    if name.lower() == "basic":
        return len(value) % 4 == 0 and len(value) >= 8 and is_random(value.rstrip("="))
    if name.lower() == "pass" and (tie == _TIGHT or is_quoted) and tie != _SPACE:
        kind = MAYBE_KEY if value.isdigit() else PASSWORD
    if name.lower() == "token" and tie == _TIGHT and len(value) >= 6 and not value.isdigit():
        kind = KEY
    if kind == LOGIN:
        is_id = is_hex(value) and not name.lower().endswith(("login", "sid", "code"))
        is_id = is_id or has_id_prefix(value)
        return tie == _TIGHT and len(value) >= 16 and is_key_like(value) and not is_id
    if name.lower().endswith("pin") and value.isdigit():
        return len(value) >= 4 and tie != _SPACE
    if kind == MAYBE_KEY or (tie == _SPACE and not is_quoted):
        is_told = tie != _SPACE or kind > MAYBE_KEY or name.lower() == "bearer"
        is_phrase = kind == PASSWORD and (
            _is_joined_phrase(value) or (value.isdigit() and len(value) >= 6)
        )
        return is_told and (is_key_like(value) or is_password_like(value) or is_phrase)
    return _is_given(kind, tie, value, is_quoted, after)


def _is_given(kind: int, tie: int, value: str, is_quoted: bool, after: str) -> bool:
    """For a name that surely is a secret's: whether this is its value, and not more prose."""
    if value.lower() in _PROSE or len(value) < 3 + value.isdigit():
        return False
    if is_key_like(value) or is_password_like(value) or _is_joined_phrase(value):
        return True
    if is_quoted:
        is_sentence = " " in value and (value[0].isupper() or "passw" in value)
        is_sentence = is_sentence and not _PROSE.isdisjoint(value.lower().split())
        return not is_sentence and (tie != _SPACE or (kind == PASSWORD and after[:1] != "`"))
    if tie == _TIGHT:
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
    return len(words) > 2 and all(word.isalnum() and word not in _PROSE for word in words)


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


def _first_field(value: str) -> str:
    """Up to where the next field starts, as in `a&page=2`, `a;Host=db` or `a</password>`."""
    value = value.partition("</")[0].partition("\\n")[0]
    for at, character in enumerate(value):
        if character in ",;&":
            end = run_end(value, at + 1, NAME)
            if end > at + 1 and value.startswith("=", end):
                return value[:at]
    return value
