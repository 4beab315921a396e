"""Secrets that give themselves away, with no cue: random tokens and private keys."""

from __future__ import annotations

from agent_board.board.redaction.cues import is_labelled_id
from agent_board.board.redaction.looks import is_hex, is_path, is_random, pieces_of
from agent_board.board.redaction.scanning import (
    ALNUM,
    DIGITS,
    JUDGED,
    Span,
    run_end,
    run_start,
    shape_of,
)

_TOKEN = ALNUM + "-_+/.~"
_BASE64 = ALNUM + "+/"
# Shapes that a random token is all but sure to have, and that few words do.
_SIGNS = ("0a", "0A", "AaA", "AAa", "a" * 20, "A" * 16)
# What follows these is a key, even if it is short, or could be a hash.
_KEY_PREFIXES = (
    *("sk-", "sk_", "rk_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "hf_", "npm_"),
    *("xox", "xapp-", "glpat-", "glptt-", "gloas-", "whsec_", "key-", "pul-", "PMAK-", "pat-"),
    *("AKIA", "ASIA", "AIza", "GOCSPX-", "ya29.", "eyJ", "HRKU-", "xkeysib-", "api-", "v1.0-"),
)
_KEY_WORDS = frozenset(("key", "api", "pat", "secret", "token", "live", "test", "pw"))
_ID_PREFIXES = (
    *("toolu_", "srvtoolu_", "msg_", "req_", "resp_", "call_", "ses_", "session_", "fc_", "rs_"),
    *("chatcmpl-", "org-", "file-", "dpl_", "prj_", "cs_", "pk_", "sha1-", "sha256-", "sha384-"),
    *("sha512-", "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj", "iVBORw0", "bafy", "age1"),
)
# In a URL with one of these, a hash or an id is what lets its holder in.
_CAPABILITIES = ("hook", "/bot", "infura.io", "hc-ping", "/reset", "/invite", "/token", "/secret")
_ID_FOLDERS = ("/d/", "/e/", "/file/", "/design/", "/channel/", "/track/", "/playlist/")


def random_tokens(text: str, shape: str) -> list[Span]:
    runs: set[Span] = set()
    for sign in _SIGNS:
        at = shape.find(sign)
        while at >= 0:
            start, end = run_start(text, at, _TOKEN), run_end(text, at, _TOKEN)
            if end - start >= 14:
                runs.add((start, end))
            at = shape.find(sign, end)
    return [span for start, end in runs for span in _secrets_in(text, start, end)]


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
        is_padded = text.startswith("=", end) and not text[end + 1 : end + 2].isalnum()
        return [(start, run_end(text, end, "=") if is_padded else end)]
    return []


def _secrets_in_path(path: str, start: int, before: str) -> list[Span]:
    is_url = path.startswith("//")
    is_capability = is_url and any(word in path[:JUDGED] for word in _CAPABILITIES)
    # A Telegram URL has `/bot123:TOKEN/method`.
    follows_bot = before.endswith(":") and before[:-1].rstrip(DIGITS).endswith("/bot")
    spans = []
    at = 0
    for whole in path.split("/"):
        name = whole[:JUDGED]
        if len(name) >= 14 and (
            _has_key_prefix(name)
            or (
                is_capability and len(name) >= 24 and is_hex(name) and "github.com" not in path[:20]
            )
            or (
                (is_url or follows_bot)
                and _is_token(name)
                and (is_capability or not _is_id_in_url(name, path[max(0, at - 12) : at]))
            )
        ):
            spans.append((start + at, start + at + len(whole)))
        at += len(whole) + 1
    return spans


def _is_id_in_url(name: str, before: str) -> bool:
    """As in `/orders/ID` or `/document/d/ID`."""
    return before.endswith(("s/", *_ID_FOLDERS)) or _is_id(name, "")


def _has_key_prefix(word: str) -> bool:
    return word.startswith(_KEY_PREFIXES) and any(
        is_random(piece) or (is_hex(piece) and len(piece) >= 20)
        for piece in pieces_of(word)
        if len(piece) >= (20 if word.startswith(("api-", "key-", "pat-", "v1")) else 10)
    ) | (word.startswith("pat-") and len(word) > 40 and is_hex(word[-36:]))


def _is_token(word: str) -> bool:
    """Whether enough of it is random. Hex alone is a hash; after a maker's prefix it is a key."""
    mixed = 0
    for piece in pieces_of(word):
        if is_hex(piece):
            if len(piece) >= 32 and (f"_{piece}" in word or f"{piece}-us" in word):
                return True
        elif len(piece) >= 4 and is_random(piece):
            shape = shape_of(piece)
            if "a" in shape and "A" in shape:
                mixed += len(piece)
            if len(piece) >= 20 or mixed >= 16:
                return True
    return False


def _is_id(word: str, before: str) -> bool:
    if word.startswith(_ID_PREFIXES) or is_labelled_id(before):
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


def private_keys(text: str) -> list[Span]:
    """PEM blocks, whole or cut off. A first line with no key after it is only talk of one."""
    spans = []
    at = text.find("PRIVATE KEY")
    while at >= 0:
        begin = text.rfind("BEGIN", max(0, at - 36), at)
        end = run_end(text, at + len("PRIVATE KEY"), " BLOCK")
        if begin >= 0 and text.startswith("----", end):
            end = run_end(text, end, "-")
            if _starts_key(text[end : end + 200]):
                end = _key_end(text, end)
                spans.append((run_start(text, run_start(text, begin, " "), "-"), end))
        at = text.find("PRIVATE KEY", end)
    return spans


def _starts_key(body: str) -> bool:
    body = body.replace("\\n", "\n").replace("\\r", "").lstrip(" \t\r\n\"'+,>")
    size = run_end(body, 0, _BASE64)
    return (
        size >= 16
        or size == len(body)
        or body.startswith(("\n", "…", "...", "--", " --"), size)
        or body.startswith(("Proc-Type: ", "Version: ", "Comment: "))
    )


def _key_end(text: str, at: int) -> int:
    last = text.find("PRIVATE KEY", at)
    if last < 0:
        return len(text)
    end = last + len("PRIVATE KEY")
    end += len(" BLOCK") * text.startswith(" BLOCK", end)
    return run_end(text, end + text.startswith(" -", end), "-")
