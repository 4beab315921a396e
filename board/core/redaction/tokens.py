"""Random tokens, which need no cue, less those that are plainly hashes, ids or paths."""

from agent_board.board.core.redaction.cues import is_labelled_id
from agent_board.board.core.redaction.looks import (
    has_id_prefix,
    is_hex,
    is_key_like,
    is_path,
    is_random,
    pieces_of,
)
from agent_board.board.core.redaction.scanning import (
    ALNUM,
    DIGITS,
    JUDGED,
    Span,
    assigns_at,
    run_end,
    shape_of,
)

_TOKEN = ALNUM + "-_+/.~"
_SHORTEST = 14
# What follows these is a key, even if it is short, or could be a hash.
_KEY_PREFIXES = (
    *("sk-", "sk_", "rk_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "hf_", "npm_"),
    *("xox", "xapp-", "glpat-", "gldt-", "glrt-", "gloas-", "whsec_", "PMAK-", "xkeysib-", "hvs."),
    *("AKIA", "ASIA", "AIza", "GOCSPX-", "ya29.", "eyJ", "LTAI", "A3-", "AGE-SECRET-KEY-", "re_"),
)
_HEX_KEY_PREFIXES = ("key-", "api-", "pat-", "sdk-", "pul-", "glptt-", "HRKU-", "v1.0-", "access-")
_KEY_WORDS = frozenset(("key", "api", "pat", "secret", "token", "live", "test", "pw"))
# In a URL with one of these, a hash or an id is what lets its holder in.
_CAPABILITIES = ("hook", "/bot", "infura.io", "hc-ping", "/reset", "/invite", "/token", "/secret")
_ID_FOLDERS = ("/d/", "/e/", "/file/", "/design/", "/channel/", "/track/", "/playlist/")


def random_tokens(text: str, odd: list[Span]) -> list[Span]:
    spans = []
    for start, stop in odd:
        while stop - start >= _SHORTEST:
            end = run_end(text, start, _TOKEN)
            if end - start >= _SHORTEST:
                spans += _secrets_in(text, start, end)
            start = end + 1
    return spans


def _secrets_in(text: str, start: int, end: int) -> list[Span]:
    before = text[max(0, start - 40) : start]
    if before.endswith("\\") and text[start] in "nrt":
        start += 1
    elif before.endswith("%") and is_hex(text[start : start + 2]):
        start += 2
    run = text[start:end].rstrip(".")
    head = run[:JUDGED]
    if "/" in head and (is_path(head) or (run.startswith("//") and before.endswith(":"))):
        return _secrets_in_path(run, start, before)
    if _has_key_prefix(head) or (_is_token(head) and not _is_id(head, before)):
        end = start + len(run)
        return [(start, end if assigns_at(text, end) else run_end(text, end, "="))]
    return []


def _secrets_in_path(path: str, start: int, before: str) -> list[Span]:
    head = path[:JUDGED]
    # A Telegram URL has `/bot123:TOKEN/method`.
    is_url = head.startswith("//") or before.rstrip(DIGITS + ":").endswith("/bot")
    is_capability = is_url and any(word in head for word in _CAPABILITIES) and "//git" not in head
    spans = []
    at = 0
    for whole in path.split("/"):
        name = whole[:JUDGED]
        if len(name) < 9:
            is_secret = False
        elif is_capability:
            is_secret = is_key_like(name) or (name.isupper() and name.isalnum())
        else:
            is_secret = _has_key_prefix(name) or (
                is_url and _is_token(name) and not _is_id_in_url(name, path[max(0, at - 12) : at])
            )
        if is_secret:
            spans.append((start + at, start + at + len(whole)))
        at += len(whole) + 1
    return spans


def _is_id_in_url(name: str, before: str) -> bool:
    """As in `/orders/ID` or `/document/d/ID`."""
    return before.endswith(("s/", *_ID_FOLDERS)) or _is_id(name, "")


def _has_key_prefix(word: str) -> bool:
    if word.startswith(_HEX_KEY_PREFIXES):
        return len(word) >= 36 and is_hex(word[-32:])
    return word.startswith(_KEY_PREFIXES) and (
        is_key_like(word) or any(len(piece) >= 20 for piece in pieces_of(word))
    )


def _is_token(word: str) -> bool:
    """Whether enough of it is random. Hex alone is a hash; with a maker's mark it is a key."""
    mixed = 0
    for piece in pieces_of(word):
        if is_hex(piece):
            if len(piece) >= 32 and (f"_{piece}" in word or f"{piece}-us" in word):
                return True
        elif len(piece) >= 34 and is_hex(piece[-32:]):
            return True
        elif len(piece) >= 4 and is_random(piece):
            shape = shape_of(piece)
            if "a" in shape and "A" in shape:
                mixed += len(piece)
            if len(piece) >= 20 or mixed >= 16:
                return True
    return False


def _is_id(word: str, before: str) -> bool:
    if has_id_prefix(word) or is_labelled_id(before):
        return True
    if "/" not in word and is_path(word):
        return True
    kind, _, rest = word.rpartition("_")
    if kind.replace("_", "").isalpha() and kind.islower() and len(rest) <= 27:  # `cus_…`
        return _KEY_WORDS.isdisjoint(kind.split("_"))
    return (
        (len(word) == 26 and word.startswith("01"))  # ULID
        or (len(word) == 25 and word.startswith("c") and word.islower())  # CUID
        or (len(word) == 46 and word.startswith("Qm"))  # IPFS
    )
