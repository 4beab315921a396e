"""Reading what the person types about a Story or an Epic: `approve`, `refine` or `withdraw`."""

import re

_VERDICT = (
    r"(approve|refine|withdraw)\b"
    r"(?:\s+(?:(?:story|epic)\s+)?[`'\"]?{id}(?![\w-]|\.\w)[`'\"]?)?(.*)"
)


def names(text: str, item_id: str) -> bool:
    """Whether the text has the whole ID, and not just a child's, which starts with it."""
    return bool(re.search(rf"(?<![\w.-]){re.escape(item_id)}(?![\w-]|\.\w)", text, re.IGNORECASE))


def subject_of(text: str) -> str:
    """The word that stands where the ID belongs. A reason may go on to cite other IDs."""
    found = re.match(r"\S+\s+(?:(?:story|epic)\s+)?(\S+)", text, re.IGNORECASE)
    return found[1] if found else ""


def read_verdict(text: str, item_id: str) -> tuple[str, str]:
    """The verb and the reason, or two empty strings. Only a refinement has further words."""
    pattern = _VERDICT.format(id=re.escape(item_id))
    if found := re.fullmatch(pattern, text.strip(), re.IGNORECASE | re.DOTALL):
        verb, rest = found[1].lower(), found[2]
        is_bare = not rest.strip(" .!。！")
        if verb != "refine" and is_bare:
            return verb, ""
        if (
            verb == "refine"
            and (reason := re.sub(r"^(?:[:,：，]|\.(?=\s))", "", rest).strip())
            and not is_bare
        ):
            return verb, reason
    return "", ""
