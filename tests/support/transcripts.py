"""Transcripts that real agents wrote, played back at a chosen time."""

import json
import re
from datetime import UTC, datetime

from tests.support.installed import DATA

TRANSCRIPTS = DATA / "transcripts"


def rows_of(agent, name):
    lines = (TRANSCRIPTS / agent / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def dated(rows, at):
    """The same rows, a millisecond apart from `at`."""
    times = (datetime.fromtimestamp(at + n / 1000, UTC) for n in range(1, len(rows) + 1))
    stamps = (re.sub(r"\+00:00", "Z", each.isoformat(timespec="milliseconds")) for each in times)
    return [{**row, "timestamp": stamp} for row, stamp in zip(rows, stamps, strict=True)]


def lines_of(rows):
    return "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows).encode()
