"""Finding the value that a secret's name is given, in code, a config file, a header or a flag."""

from agent_board.board.core.redaction.cues import KEY, MAYBE_KEY, PASSWORD, Cue
from agent_board.board.core.redaction.looks import is_key_like, is_password_like, is_random
from agent_board.board.core.redaction.scanning import (
    ALNUM,
    JUDGED,
    LOWER,
    NAME,
    QUOTES,
    Span,
    run_end,
    value_at,
)
from agent_board.board.core.redaction.values import (
    LOOSE,
    PROSE,
    SPACE,
    TIGHT,
    first_field,
    is_secret_value,
)

_SIGNS = (":=", "=>", "?=", "->", "=", ":", "：", "＝", "是", "为", "為", "は")
_SCHEMES = ("bearer", "basic", "token", "bot", "digest", "negotiate", "ntlm", "apikey", "oauth")


def assigned_values(text: str, cues: list[Cue]) -> list[Span]:
    spans: list[Span] = []
    cookies_end = 0
    for start, end, kind in cues:
        if spans and spans[-1][0] <= start < spans[-1][1]:
            continue
        # All judging is done on a bounded stretch; only a secret is followed to its end.
        name, rest = text[start:end], text[end : end + JUDGED]
        before = text[max(0, start - 64) : start]
        if not (link := _link(before, name, rest)):
            continue
        at, tie = link
        lower = name.lower()
        if lower.endswith("authorization") and tie != SPACE:
            at, kind, tie = _after_scheme(rest, at)
        if lower.endswith(("cookie", "cookies")) and tie != SPACE and "=" in rest[at:][:40]:
            if start >= cookies_end:
                values, cookies_end = _cookies(text, end + at)
                spans += values
        elif kind == PASSWORD and (size := _phrase_size(lower, rest[at:])):
            spans.append((end + at, end + at + size))
        elif is_secret_value(name, kind, tie, rest, at):
            spans.append(_whole_value(text, end + at))
    return [(start, end) for start, end in spans if end > start]


def _link(before: str, name: str, rest: str) -> tuple[int, int] | None:
    """Where in `rest`, the text after a name, its value would start; and how it is tied."""
    closed = run_end(rest, 0, "\\\"'`*]")
    at = run_end(rest, closed, " \t")
    if (pair := _paired_value(rest, at)) is not None:
        return pair, TIGHT
    if rest.startswith(" --value "):
        return len(" --value "), TIGHT
    if rest.startswith(":-") and before.endswith("${"):
        return len(":-"), TIGHT
    if rest.startswith(("==", "::", "://", "=~"), at):
        return None
    if rest.startswith(_SIGNS, at):
        return _after_sign(name, rest, at)
    if rest.startswith(">", closed) and "</" in rest:
        return closed + 1, TIGHT
    if rest.startswith((",", "("), at):  # `setenv("PASSWORD", "x")`, `setPassword("x")`
        is_call = (closed and "(" in before[-3:]) if rest[at] == "," else at == 0
        at = run_end(rest, at + 1, " ")
        return (at, SPACE) if is_call and rest[at : at + 1] in QUOTES else None
    if at == closed or closed:
        return None
    return _after_space(before, name, rest, at)


def _after_space(before: str, name: str, rest: str, at: int) -> tuple[int, int]:
    if rest[at : at + 3].lower() in ("is ", "by "):
        is_plain = name.isalpha() and "-" not in rest[:20]  # Not `API_KEY is`, `is read-only`.
        return run_end(rest, at + 3, " "), LOOSE if is_plain else SPACE
    told = rest.find(" is ", 0, 48)
    if told > 0 and rest.startswith(("for ", "of ", "on ", "to "), at):
        return told + len(" is "), SPACE
    return at, TIGHT if _takes_next_word(before, name) else SPACE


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
            return end + len(kind) + len(equals), LOOSE
    for skipped in ("**", ":", "：", " |-", " >-", " | ", " > ", " |\n"):
        end += len(skipped) * rest.startswith(skipped, end)
    start = run_end(rest, end, " \t" if sign == "=" else " \t\r\n")
    start += rest.startswith(("b'", 'b"', "r'", 'r"', "N'"), start)
    if sign == ":":  # OpenSSL has `pass:x`.
        is_tight = (name.isupper() and "_" in name) or (name == "pass" and start == end)
    else:
        is_tight = sign == "=" and start == end
    return start, TIGHT if is_tight else LOOSE


def _after_scheme(rest: str, at: int) -> tuple[int, int, int]:
    """An `Authorization` header's credentials come after a scheme, which may be anything."""
    start = run_end(rest, at, "\\\"'`")
    scheme, space, following = rest[start:].partition(" ")
    if not space or len(scheme) > 24 or scheme.strip(ALNUM + "-") or is_password_like(scheme):
        return at, KEY, LOOSE
    is_known = scheme.lower() in _SCHEMES and following.partition(" ")[0] not in PROSE
    return start + len(scheme) + 1, KEY if is_known else MAYBE_KEY, LOOSE


def _whole_value(text: str, at: int) -> Span:
    head = text[at : at + JUDGED]
    start, end, is_quoted = value_at(head, 0)
    if not is_quoted and (size := len(first_field(head[:end]))) < end:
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
    size = next((at for at, word in enumerate(words) if not word or word in PROSE), len(words))
    return len(" ".join(words[:size])) if size >= 4 else 0


def _cookies(text: str, at: int) -> tuple[list[Span], int]:
    """The values in `a=1; b=2` that could be credentials, and where the list ends."""
    spans = []
    at += text[at] in QUOTES
    while text.startswith("=", equals := run_end(text, at, NAME)):
        at = run_end(text, equals + 1, NAME + "%+/=:|~!*$@#")
        value = text[equals + 1 : at][:JUDGED]
        if is_key_like(value) or is_password_like(value):
            spans.append((equals + 1, at))
        at = run_end(text, at, "; ")
    return spans, at
