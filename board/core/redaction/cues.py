"""The words that say a secret is near, and those that say a value is only an id."""

from agent_board.board.core.redaction.scanning import NAME, Span, words_of

# From the weakest: a word about logging in; a word for a key, but also of prose; a name that is
# only ever given to a key; a word for a password, which needs no special shape.
LOGIN, MAYBE_KEY, KEY, PASSWORD = range(1, 5)
# Where a name starts and ends, and which of those it is.
Cue = tuple[int, int, int]

_STEMS = (
    *("pass", "pw", "key", "token", "secret", "auth", "cred", "cookie", "bearer", "basic", "sig"),
    *("sess", "sid", "pin", "psk", "salt", "log", "identified", "phrase", "mnemonic", "admin"),
    *("root", "username", "_pat", "otp", "code", "hmac", "connect", "jwt"),
)
_WORDS = {
    **dict.fromkeys(("login", "signin", "admin", "root", "username", "basic", "code"), LOGIN),
    **dict.fromkeys(("connect", "connection"), LOGIN),
    **dict.fromkeys(("session", "sid", "sessionid", "jsessionid", "phpsessid"), LOGIN),
    **dict.fromkeys(("key", "keys", "token", "tokens", "secrets", "auth", "pass"), MAYBE_KEY),
    **dict.fromkeys(("authorization", "bearer", "cookie", "cookies", "sig", "salt"), MAYBE_KEY),
    **dict.fromkeys(("signature", "pat", "otp", "totp", "hmac", "pin", "jwt"), MAYBE_KEY),
    **dict.fromkeys(("credential", "credentials", "creds", "cred"), MAYBE_KEY),
    **dict.fromkeys(("pw", "pwd", "psk", "passcode", "mnemonic"), PASSWORD),
    **dict.fromkeys(("dbpass", "pgpass", "sshpass", "requirepass", "masterauth"), PASSWORD),
    **dict.fromkeys(("storepass", "keypass", "rootpw", "bindpw", "passin", "passout"), PASSWORD),
}
_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passwort", "pwd")
_KEY_KINDS = (
    *("api", "access", "secret", "private", "auth", "account", "license", "master", "signing"),
    *("encryption", "app", "client", "shared", "subscription"),
)
_OTHER_KINDS = frozenset(
    """primary foreign sort cache partition public pub hot idempotency unique row object s gpg
    lookup map page next max total input output dedupe dedup routing storage translation
    host""".split()  # noqa: SIM905
)
# A name that goes on with one of these describes a secret, and does not hold it.
_ABOUT = frozenset(
    """file path dir url uri endpoint name id ids arn ref type length len size min max count limit
    ttl expiry expires expiration timeout lifetime field input label header prefix policy reset
    enabled required provider method mode algorithm version rounds stdin env var error regex
    pattern usage budget form page command helper authentication strength""".split()  # noqa: SIM905
)
_ID_LABELS = frozenset(
    """id ids uuid guid ulid cuid nanoid sha md hash hashes commit digest checksum etag revision rev
    fingerprint integrity cursor nonce trace request session build run job branch version tag
    public pub address h v list rsa ed""".split()  # noqa: SIM905
)
_OTHER_LANGUAGES = {
    **dict.fromkeys(("密码", "密碼", "口令", "パスワード", "비밀번호"), PASSWORD),
    **dict.fromkeys(("пароль", "contraseña"), PASSWORD),
    **dict.fromkeys(("钥", "鑰", "令牌", "權杖", "凭证", "憑證"), KEY),
    **dict.fromkeys(("账号", "帳號", "登录", "登入"), LOGIN),
}
_LONGEST_NAME = 48


def find_cues(text: str, first: int, last: int) -> list[Cue]:
    """The cues between two places, in the order of the text."""
    part = text[first:last]
    lower = part.encode("ascii", "replace").lower().decode()  # Narrow text is quicker to search.
    cues = set()
    for stem in _STEMS:
        if stem in lower:
            at = lower.find(stem)
            while at >= 0:
                start, end = _name_around(text, first + at)
                if kind := _kind_in_place(text, start, end):
                    cues.add((start, end, kind))
                at = lower.find(stem, max(end - first, at + 1))
    if not part.isascii():
        lower = part.replace("İ", "I").lower()  # No other letter changes its length.
        for word, kind in _OTHER_LANGUAGES.items():
            at = lower.find(word) if word[0] in lower else -1
            while at >= 0:
                cues.add((first + at, first + at + len(word), kind))
                at = lower.find(word, at + 1)
    return sorted(cues)


def _name_around(text: str, at: int) -> Span:
    head, tail = text[max(0, at - _LONGEST_NAME) : at], text[at : at + _LONGEST_NAME]
    tail = tail[: len(tail) - len(tail.lstrip(NAME))].rstrip(".-")
    return at - len(head) + len(head.rstrip(NAME)), at + len(tail)


def _kind_in_place(text: str, start: int, end: int) -> int:
    name = text[start:end].lower()
    if name in ("log", "logged", "sign", "signed"):
        return LOGIN if " in" in text[end : end + 6] else 0
    if name == "identified":  # SQL's, and not a report's.
        return PASSWORD if text.startswith((" BY ", " by '", ' by "'), end) else 0
    if name == "--token":
        return KEY
    if name in ("key", "token", "phrase"):
        before = text[max(0, start - 14) : start].lower().rpartition(" ")[0].rpartition(" ")[2]
        if before in _OTHER_KINDS:
            return 0
        if name == "phrase":
            return PASSWORD if before in ("seed", "recovery", "pass") else 0
        if before in _KEY_KINDS:
            return KEY
    return _kind(text[start:end])


def _kind(name: str) -> int:
    words = [name] if name.isalpha() and name.islower() else words_of(name)
    words = [word.lower() for word in words]
    best = 0
    for at, word in enumerate(words):
        before = words[at - 1] if at else ""
        kind = _WORDS.get(word, 0)
        if word.endswith(_PASSWORD_ENDINGS) or (word == "pass" and before):
            kind = PASSWORD
        elif word.endswith(("key", "token")):
            what = word.removesuffix("key").removesuffix("token") or before
            if what in _OTHER_KINDS:
                kind = best = 0
            elif what in _KEY_KINDS or (kind and name.isupper()) or (what and word == "token"):
                kind = KEY
        elif word.endswith("secret"):
            kind = KEY
        if not _ABOUT.isdisjoint(words[at + 1 :]):
            kind = 0
        elif kind > MAYBE_KEY and words[at + 1 :] and not name.isupper():
            kind = MAYBE_KEY  # `password_prod`, but also `passwordCheck`
        best = max(best, kind)
    return best


def is_labelled_id(before: str) -> bool:
    """Whether the text before a value ends with a word such as `commit`, `id` or `sha256:`."""
    words = (word for word in reversed(words_of(before[-24:])) if word not in ("is", "was"))
    return before.endswith("base64,") or next(filter(str.isalpha, words), "").lower() in _ID_LABELS
