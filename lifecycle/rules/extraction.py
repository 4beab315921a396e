"""Finding the result in a model's message, among prose and other code."""

import json
import re
from collections.abc import Iterator

# Callee joins all of a turn's messages with nothing between, so a fence may not start its line.
_OBJECT = re.compile(r'(```(?:json\w?)?\s*)?(\{)\s*"', re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)  # a line break may stand in a string as it is


def find_result(message: str) -> object:
    """The last fenced object with an `outcome`, or else the only bare one. Raises ValueError."""
    found = list(_results(message))
    fenced = [result for is_fenced, result in found if is_fenced]
    results = fenced[-1:] or [result for _, result in found]
    if not results:
        raise ValueError('no object in it has an "outcome"')
    for result in results:
        # A draft must not stand in for a final result that is malformed.
        if isinstance(result, ValueError):
            raise result
        if result != results[0]:
            raise ValueError("it holds several results, and none of them is in a fenced block")
    return results[0]


def _results(message: str) -> Iterator[tuple[bool, object]]:
    """Each result, or the error that it has, with whether it opens a fenced block."""
    end = 0
    while opening := _OBJECT.search(message, end):
        start, is_fenced = opening.start(2), bool(opening[1])
        try:
            value, end = _DECODER.raw_decode(message, start)
        except json.JSONDecodeError as error:
            end = max(error.pos, opening.end())
            if '"outcome"' in message[start:end]:
                yield is_fenced, error
        else:
            if "outcome" in value:
                yield is_fenced, value
