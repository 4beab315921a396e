"""What a word looks like, taken alone: random, a hash, a password, code or a placeholder."""

from agent_board.board.core.redaction.scanning import (
    ALNUM,
    DIGITS,
    LOWER,
    SYMBOLS,
    shape_of,
    words_of,
)

_HEX = DIGITS + "abcdefABCDEF"
# For `a` to `z`, the letters that usually follow it in English and in code.
_FOLLOWERS = dict(
    zip(
        LOWER,
        """bcdgiklmnprstuvwy aeijlorsuy acehiklorstu adeilorsu abcdefgilmnpqrstvwxy aefiloru
        ehilnrsu aeiort abcdefglmnoprstvxz os eis adefilostuy abeimopsu acdefgiklnostuv
        abcdfgiklmnoprstuvw aeiloprstuy u acdegikmnorstuy acehilopstuy acdehilmoprstuy
        abcefilmnprst aei aehior ceipt pst e""".split(),  # noqa: SIM905
        strict=True,
    )
)
# Names that take a number: `sha256`, `Base64Url`, `python3`.
_NUMBERED = frozenset(
    """aes alpha amd api arm argon auth b base beta blake chacha chrome cp crc curve ec ecdsa
    ed es fido float gpt hs html http int ipv iso java jinja latin line log md net node ntlm oauth
    p pbkdf pg php pkcs poly postgres psycopg py python rc rfc route rs rsa saml secp sha socks
    sqlite ssl step tls ubuntu uint urllib utf uuid vue web win wpa x""".split()  # noqa: SIM905
)
_ID_PREFIXES = (
    *("toolu_", "srvtoolu_", "msg_", "req_", "resp_", "call_", "ses_", "session_", "fc_", "rs_"),
    *("chatcmpl-", "org-", "file-", "dpl_", "prj_", "cs_", "pk_", "sha1-", "sha256-", "sha384-"),
    *("sha512-", "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj", "iVBORw0", "bafy", "age1"),
)
_LITERALS = frozenset(
    """true false yes no on off null none nil undefined str string int bool bytes text any optional
    required redacted hidden masked todo tbd placeholder""".split()  # noqa: SIM905
)


def pieces_of(word: str) -> list[str]:
    """The runs of letters and digits."""
    for separator in "-_./+~:=":
        word = word.replace(separator, " ")
    return word.split()


def is_hex(word: str) -> bool:
    """A hash, a number or a UUID."""
    return not word.removeprefix("0x").strip(_HEX + "-")


def has_id_prefix(word: str) -> bool:
    """How the ids of agents and services start, and hashes and public keys."""
    return word.startswith(_ID_PREFIXES)


def is_random(piece: str) -> bool:
    """Whether the letters and digits follow each other as they do in no word or identifier."""
    shape = shape_of(piece)
    odd = sum(map(shape.count, ("a0", "A0", "0a", "0A", "aA", "AAa")))
    # With one class of characters there is less to go by, but so there is in a word.
    share = 0.46 if odd else 0.36
    lower = piece.lower()
    for at in range(len(piece) - 1):
        if shape[at : at + 2] in ("aa", "Aa", "AA"):
            odd += lower[at + 1] not in _FOLLOWERS[lower[at]]
    pairs = len(piece) - 1 - shape.count("00")  # A number says little either way.
    return odd > share * pairs and len(set(lower)) > 2


def is_key_like(value: str) -> bool:
    """Long and random, or long and hex: a key, if something says so."""
    if is_hex(value):
        return len(value) >= 16
    random = [piece for piece in pieces_of(value) if len(piece) > 3 and is_random(piece)]
    return sum(map(len, random)) >= 12 and not is_path(value)


def is_path(word: str) -> bool:
    """A path, a URL, a branch or a file's name; base64 also has slashes, but no words."""
    stem, _, extension = word.rpartition(".")
    if stem and 0 < len(extension) <= 5 and extension[0] in LOWER and extension.islower():
        return not stem.strip(ALNUM + "-_./~:@\\")
    folders = [folder.strip(".:~").replace("-", "").replace("_", "") for folder in word.split("/")]
    names = [name for name in folders[:-1] if len(name) > 2 and not shape_of(name[1:]).strip("a")]
    # By chance, base64 can have one short run of small letters between two slashes.
    is_first = bool(names) and names[0].islower() and word.lstrip("/").startswith(names[0])
    return is_first or len("".join(names)) > 5 or word.startswith(("./", "../", "~/"))


def is_placeholder(value: str) -> bool:
    """What stands where a secret would: `$TOKEN`, `<your key>`, `xxx`, `None`, `sk-...`."""
    lower = value.lower()
    name = value.strip("$%{}<>[]")
    is_name = name.replace("_", "").replace("-", "").replace(" ", "").replace(".", "").isalpha()
    return (
        not lower.strip("x*.-_•…|>=<[]{}()# ")
        or lower.strip("[]<>") in _LITERALS
        or value.startswith(("$(", "{{", "#{", "%(", "$env:", "•", " "))
        or "${" in value
        or value in ("PASSWORD", "PASS", "TOKEN", "SECRET")
        or (value[0] in "{<[%" and is_name)
        or (value[0] == "$" and (is_name or name.isdigit() or _is_constant(name)))
        or (lower.startswith("your") and is_name)
        or lower.startswith("op://")
        or (len(value) < 20 and lower.endswith(("...", "…", "xxx", "***", "_here", "-here")))
    )


def _is_constant(name: str) -> bool:
    return name.isidentifier() and name.isupper()


def is_code(word: str) -> bool:
    """A call, a subscript or an attribute: `getpass()`, `env["KEY"]`, `settings.db.secret`."""
    name = word.replace("[", "(").replace("<", "(").partition("(")[0]
    parts = name.lstrip("!&*$@").rstrip("!").replace("?.", ".").replace("::", ".").split(".")
    is_method = len(parts) > 1 and (name != word or parts[-1].isalpha())
    return (
        (name != word or len(parts) > 1)
        and all(part.isidentifier() for part in parts)
        and (is_method or not any(map(_mixes_digits, pieces_of(name))))
        and not (len(name) > 3 and is_random(name))
    )


def is_password_like(word: str) -> bool:
    """Letters with digits or symbols, as in no version, hash, address, path or identifier."""
    if len(word) < 6 or is_placeholder(word) or is_code(word) or word.startswith(("^[", "^(")):
        return False
    version = word.partition("@")[2].lstrip("v^~")
    if version[:1].isdigit() and "." in version:
        return False
    if "://" in word or (is_path(word) and (word.count("/") > 1 or "." in word or "-" in word)):
        return False
    return _has_symbol(word) or any(
        len(piece) > 4 and _mixes_digits(piece) and not is_hex(piece) for piece in pieces_of(word)
    )


def is_strong_password(word: str) -> bool:
    """Password-like, and more than a word with a number."""
    if len(word) < 8 or not is_password_like(word):
        return False
    shape = shape_of(word)
    if "A" in shape and "a" in shape and "0" in shape:
        return True
    return ("0" in shape and _has_symbol(word)) or any(
        len(piece) > 9 and is_random(piece) for piece in pieces_of(word)
    )


def has_every_class(word: str) -> bool:
    """Small and capital letters, digits and symbols, as password rules ask and little else has."""
    plain = word.replace("%2", "").replace("%3", "")  # Not a URL's escapes.
    return len(word) >= 8 and set(shape_of(plain)) == set("aA0!") and _has_symbol(word)


def _has_symbol(word: str) -> bool:
    """A symbol among letters, but not as in `fix#12`, `react@18`, `C++` or `a&b`."""
    if not any(symbol in word for symbol in "!@#$%^&*"):
        return False
    head = word.rstrip(DIGITS + ".")
    if head.endswith(("#", "@", "@v", "@^")) and head[1:].islower():
        return False
    shape = shape_of(word.strip(SYMBOLS))
    return "a" in shape.lower() and ("!" in shape or ("0" in shape and word[-1] in SYMBOLS))


def _mixes_digits(piece: str) -> bool:
    """Whether it has a number that is no part of a technical name or a quantity."""
    if piece.isalpha():
        return False
    words = words_of(piece)
    if len(words) == 2 and (words[0].isupper() or (words[0].isdigit() and len(words[0]) < 5)):
        return False  # `TS2345`, `15min`
    if len(words) > 5 and is_random(piece):
        return True
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word.isdigit() and (before or after):
            # As in `S3Client`, `e2e` and `V2`.
            is_short = len(before) <= 1 and len(word) < 3 and word != "64"
            ends_word = len(after) < 2 or not after.islower()
            if not (ends_word if is_short else before.lower() in _NUMBERED):
                return True
    return False
