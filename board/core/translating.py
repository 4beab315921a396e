"""Putting an error into the person's language.

Errors are written in English, and many reach a view as text: from the hooks' log, the record of
alerts, or another process. So a catalogue's keys are the English sentences, with a `{field}` for
each part that varies, and a text is translated by the sentence that it fits.
"""

import re
from collections.abc import Mapping
from functools import cache

_FIELD = re.compile(r"\{(\w+)\}")
_LONGEST = 2000  # A longer text is another program's.


def translated(text: str, catalogue: Mapping[str, str]) -> str:
    """A field whose name begins with `reason` is translated in turn. What fits nothing stays."""
    if len(text) > _LONGEST:
        return text
    for sentence in sorted(catalogue, key=lambda each: -len(_FIELD.sub("", each))):
        if found := _pattern(sentence).fullmatch(text):
            values = {
                name: translated(value, catalogue) if name.startswith("reason") else value
                for name, value in found.groupdict().items()
            }
            return catalogue[sentence].format_map(values)
    return text


@cache
def _pattern(sentence: str) -> re.Pattern[str]:
    parts = _FIELD.split(sentence)
    pieces = (f"(?P<{part}>.*?)" if n % 2 else re.escape(part) for n, part in enumerate(parts))
    return re.compile("".join(pieces), re.DOTALL)
