"""Writing the user's own home folder as `~`. Any other folder stays as written."""


def shorten_home(text: str, home: str) -> str:
    home = home.rstrip("/")
    if not home or home not in text:
        return text
    pieces = []
    copied = 0
    at = text.find(home)
    while at >= 0:
        end = at + len(home)
        if _starts_path(text, at) and _ends_name(text[end : end + 2]):
            pieces.append(text[copied:at])
            copied = end
        at = text.find(home, end)
    return "~".join([*pieces, text[copied:]])


def _starts_path(text: str, at: int) -> bool:
    """False in the middle of a longer path or a URL."""
    before = text[max(0, at - 8) : at]
    if not before or before.endswith(("file://", "file:///", "\\n", "\\t", "-I", "-L", " -v")):
        return True
    if before[-1] in "\"'":  # A closing quote joins two parts of one path.
        return not (_is_name_character(before[-2:-1]) or before[-2:-1] in (")", "}"))
    if before[-1] == ":":  # After a host, it is another machine's folder.
        word = text[max(0, at - 256) : at].split()[-1]
        return not _is_name_character(before[-2:-1]) or any(sign in word for sign in "/$=~")
    return not _is_name_character(before[-1]) and before[-1] not in "/.~#)]}•"


def _ends_name(after: str) -> bool:
    following = after.removeprefix(".")[:1]
    return not (following.isalnum() or following in ("_", "-", "@", "+"))


def _is_name_character(character: str) -> bool:
    return character in ("_", "-") or (character.isascii() and character.isalnum())
