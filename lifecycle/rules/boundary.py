"""The output boundary: only an approval request may look like one."""

import re

# Heading marks wherever they stand, since bullets, numbers and quotes can all wrap a heading.
_MARKS = re.compile(r"#[# \t]*")
_ACCEPTANCE = re.compile(r"[*_`]{0,6}acceptance[ \t]+criteria", re.IGNORECASE)
_SECTION = re.compile(
    _ACCEPTANCE.pattern
    + r"|[*_`]{0,6}(?:(?:design|task|architecture) summary|story roadmap|approval request)",
    re.IGNORECASE,
)
# In a fenced block, "#" starts a comment.
_HEADING_OR_CODE = re.compile(
    r"^ *```(?s:.*?)^ *```|^(?P<indent> {0,3})#{1,6}[ \t]+(?P<title>[^\r\n]*\S)", re.MULTILINE
)


def without_acceptance_heading(text: str) -> str:
    return _demote(_ACCEPTANCE, text)


def without_headings(text: str) -> str:
    """For text quoted in an approval request, which must not add sections to it."""
    return _HEADING_OR_CODE.sub(
        lambda found: f"{found['indent']}**{found['title']}**" if found["title"] else found[0],
        _demote(_SECTION, text),
    )


def _demote(title: re.Pattern[str], text: str) -> str:
    return _MARKS.sub(lambda marks: "" if title.match(text, marks.end()) else marks[0], text)
