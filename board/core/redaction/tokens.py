"""Which of the candidate words are secrets: random tokens, and password-like words."""

from agent_board.board.core.redaction.cues import LOGIN, PASSWORD, Cue, is_labelled_id
from agent_board.board.core.redaction.scanning import (
    ALNUM,
    DIGITS,
    QUOTES,
    SAMPLE,
    Span,
    assigns_at,
    run_end,
    shape_of,
)
from agent_board.board.core.redaction.words import (
    has_every_class,
    has_id_prefix,
    is_hex,
    is_key_like,
    is_password_like,
    is_path,
    is_random,
    is_strong_password,
    pieces_of,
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
# How many characters may lie between a cue and a word after it, or before it.
_AFTER, _BEFORE = 64, 32
_MOST_CUES = 8
_TELLING = ("is", "was", "to", "be", "now", "it's", ":", "=", "是", "为", "為", "成")
_POINTING = (" in", " at", " of", " on", " from", " since", " by", " for")


def random_tokens(text: str, candidates: list[Span]) -> list[Span]:
    """These need no cue, unless they are plainly hashes, ids or paths."""
    spans = []
    for start, stop in candidates:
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
    head = run[:SAMPLE]
    if "/" in head and (is_path(head) or (run.startswith("//") and before.endswith(":"))):
        return _secrets_in_path(run, start, before)
    if _has_key_prefix(head) or (_is_token(head) and not _is_id(head, before)):
        end = start + len(run)
        return [(start, end if assigns_at(text, end) else run_end(text, end, "="))]
    return []


def _secrets_in_path(path: str, start: int, before: str) -> list[Span]:
    head = path[:SAMPLE]
    # A Telegram URL has `/bot123:TOKEN/method`.
    is_url = head.startswith("//") or before.rstrip(DIGITS + ":").endswith("/bot")
    is_capability = is_url and any(word in head for word in _CAPABILITIES) and "//git" not in head
    spans = []
    at = 0
    for whole in path.split("/"):
        name = whole[:SAMPLE]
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


def password_like_words(text: str, candidates: list[Span], cues: list[Cue]) -> list[Span]:
    """Those in the same sentence as a cue: `log in as ann with Hunter2!`."""
    spans = []
    first = 0
    for start, stop in candidates:
        word = text[start:stop].lstrip("([{<*:")
        start = stop - len(word)
        word = word.rstrip(",;.:?)]}>\\").removesuffix("**")
        span = start, start + len(word)
        if len(word) < 6 or word.startswith("-p") or assigns_at(text, stop) or _is_item_id(word):
            continue
        while first < len(cues) and cues[first][1] < start - _AFTER:
            first += 1
        near = (cue for cue in cues[first : first + _MOST_CUES] if cue[0] <= span[1] + _BEFORE)
        if has_every_class(word) or any(_is_secret_near(text, span, cue) for cue in near):
            spans.append(span)
    return spans


def _is_item_id(word: str) -> bool:
    """A session's or a request's, or an issue tracker's such as `shop-k3x9z.2`."""
    project, _, code = word.rstrip(DIGITS).removesuffix(".").rpartition("-")
    is_item = project.replace("-", "").isalpha() and code.isalnum() and len(code) <= 8
    return has_id_prefix(word) or (is_item and word.islower())


def _is_secret_near(text: str, span: Span, cue: Cue) -> bool:
    (start, end), (cue_start, cue_end, kind) = span, cue
    if cue_end <= start:
        between = text[cue_end:start]
    elif end <= cue_start:
        between = text[end:cue_start]
        if not any(link in between for link in (" is ", " as ", " for ", "是", "作", "这", "這")):
            return False
    else:
        return False
    word = text[start : min(end, start + SAMPLE)]
    lead = text[max(0, start - 24) : start]
    if ". " in between[:-12] or "\n\n" in between or (cue_end < start - 2 and is_labelled_id(lead)):
        return False
    name = text[cue_start:cue_end].lower()
    if kind == LOGIN and any(common in name for common in ("session", "code", "basic")):
        return False  # These speak only for a value that is assigned to them.
    is_login = (
        name.startswith("cred")
        or (name in ("pass", "auth") and between == " " and cue_end < start)
        or (name.endswith(("auth", "login")) and lead[-1:] in QUOTES)
        or (kind == LOGIN and lead.endswith(" / "))
    )
    lead = lead.rstrip(" \n`'\"*：")
    if not is_hex(word):
        return is_password_like(word) if kind == PASSWORD or is_login else is_strong_password(word)
    if kind == LOGIN or lead.endswith(_POINTING):
        return False
    if word.isdigit() and len(word) < 20:
        return kind == PASSWORD and len(word) >= 6 and lead.endswith(_TELLING)
    return len(word) >= 20
