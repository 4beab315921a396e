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


def without_acceptance_heading(text: str) -> str:
    return _demote(_ACCEPTANCE, text)


def without_request_headings(text: str) -> str:
    """For text quoted in an approval request, which must not add sections to it."""
    return _demote(_SECTION, text)


def _demote(title: re.Pattern[str], text: str) -> str:
    return _MARKS.sub(lambda marks: "" if title.match(text, marks.end()) else marks[0], text)
