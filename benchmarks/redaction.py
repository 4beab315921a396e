"""The share of secrets that are masked, and of ordinary sentences that are altered.

Both sets in `tests/data/` are model-written, without sight of the rules. Do not tune to them.
"""

import json
import random
import re
import string
import uuid
from collections.abc import Iterator
from pathlib import Path

from agent_board.board.core.cleaning import clean
from benchmarks.measure import Result
from tests.support.sandbox import CHECKOUT

SECRETS = CHECKOUT / "tests/data/secrets-unseen.jsonl"
ORDINARY = CHECKOUT / "tests/data/ordinary-unseen.jsonl"

_ALNUM = string.ascii_letters + string.digits
_ALPHABETS = {
    "alnum": _ALNUM,
    "hex": "0123456789abcdef",
    "upper": string.ascii_uppercase,
    "lower": string.ascii_lowercase,
    "digits": string.digits,
    "b64": _ALNUM + "+/",
    "b64url": _ALNUM + "-_",
}
_PLACEHOLDER = re.compile(rf"<(?:({'|'.join(_ALPHABETS)}):(\d+)|uuid)>")
_TELLING = 5  # This many characters of a secret in a row are a leak.
_LIMIT = 10_000  # A secret must be masked, and not merely clipped off.


def invent(template: str, seed: str) -> tuple[str, list[str]]:
    """A secret for a template such as `key-<hex:32>`, and the parts of it that must not be seen."""
    generator = random.Random(seed)
    parts = []

    def fill(match: re.Match[str]) -> str:
        if match[1]:
            parts.append("".join(generator.choices(_ALPHABETS[match[1]], k=int(match[2]))))
        else:
            parts.append(str(uuid.UUID(int=generator.getrandbits(128), version=4)))
        return parts[-1]

    secret = _PLACEHOLDER.sub(fill, template)
    return secret, parts or [secret]


def leaks(parts: list[str], shown: str, around: str = "") -> bool:
    stretches = (
        part[at : at + _TELLING] for part in parts for at in range(max(1, len(part) - _TELLING + 1))
    )
    return any(stretch in shown and stretch not in around for stretch in stretches)


def masked(path: Path = SECRETS) -> list[bool]:
    results = []
    for row in _rows(path):
        secret, parts = invent(row["secret"], row["text"])
        shown = clean(row["text"].replace("{S}", secret), limit=_LIMIT)
        results.append(not leaks(parts, shown, row["text"]))
    return results


def altered(path: Path = ORDINARY) -> list[bool]:
    texts = [invent(row["text"], row["text"])[0] for row in _rows(path)]
    return [clean(text, limit=_LIMIT).split() != text.split() for text in texts]


def _rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def run() -> Iterator[Result]:
    hidden, changed = masked(), altered()
    missed = 100 * hidden.count(False) / len(hidden)
    yield Result(f"Of {len(hidden)} secrets, missed", missed, "%", limit=10)
    share = 100 * sum(changed) / len(changed)
    yield Result(f"Of {len(changed)} ordinary texts, altered", share, "%", limit=5)
