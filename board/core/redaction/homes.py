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
    return not _is_name_character(before[-1]) and before[-1] not in "/.~#)]}•"


def _ends_name(after: str) -> bool:
    return not _is_name_character(after.removeprefix(".")[:1])


def _is_name_character(character: str) -> bool:
    return character in ("_", "-") or (character.isascii() and character.isalnum())
