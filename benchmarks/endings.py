"""`python -m benchmarks.endings FILE` scores the reading of labelled final messages.

Each line is a JSON object with `text` and `blocking`, and optionally `prompt`, `edited`, `options`
and `weight`. Only figures are printed, so a file that is held out stays unseen.
"""

import json
import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

from agent_board.hooks.endings import read_ending

RESAMPLES = 2000


@dataclass
class Message:
    text: str
    blocking: bool
    prompt: str = ""
    edited: bool | None = None
    options: list[str] = field(default_factory=list)
    weight: float = 1


def load(path: Path) -> list[Message]:
    rows = map(json.loads, path.read_bytes().splitlines())
    return [Message(**{k: row[k] for k in Message.__annotations__ if k in row}) for row in rows]


def share(outcomes: list[tuple[float, bool]]) -> str:
    """The weighted share of true outcomes, with a 95% bootstrap interval and the plain counts."""
    if not outcomes:
        return "none to score"

    def weighted(sample: list[tuple[float, bool]]) -> float:
        return sum(weight for weight, hit in sample if hit) / sum(weight for weight, _ in sample)

    draw = random.Random(0).choices
    shares = sorted(weighted(draw(outcomes, k=len(outcomes))) for _ in range(RESAMPLES))
    low, high = shares[RESAMPLES // 40], shares[-RESAMPLES // 40]
    hits = sum(hit for _, hit in outcomes)
    return f"{weighted(outcomes):.1%} ({low:.0%} to {high:.0%}; {hits} of {len(outcomes)})"


def same_choices(found: list[str], listed: list[str]) -> bool:
    """A label may leave out the explanation that follows a choice's name."""
    return len(found) == len(listed) and all(
        ours.startswith(theirs) or theirs.startswith(ours)
        for ours, theirs in zip(found, listed, strict=True)
    )


def score(messages: list[Message], with_context: bool) -> dict[str, str]:
    read = [
        (m, *(read_ending(m.text, m.prompt, m.edited) if with_context else read_ending(m.text)))
        for m in messages
    ]
    blocking = [(m.weight, kind) for m, kind, _, _ in read if m.blocking]
    others = [(m.weight, kind) for m, kind, _, _ in read if not m.blocking]
    missed = [(weight, kind) for weight, kind in blocking if kind != "blocking"]
    # Only blocking messages have their options labelled.
    choices = [(m, found, same_choices(found, m.options)) for m, _, _, found in read if m.blocking]
    outcomes = {
        "Blocking, and caught": [(weight, kind == "blocking") for weight, kind in blocking],
        "False alarms": [(weight, kind == "blocking") for weight, kind in others],
        "Missed, but an offer or a question": [(weight, kind != "none") for weight, kind in missed],
        "Shown options are right": [(m.weight, same) for m, found, same in choices if found],
        "Listed options are found": [(m.weight, same) for m, _, same in choices if m.options],
    }
    return {name: share(each) for name, each in outcomes.items()}


def main(path: str) -> None:
    messages = load(Path(path))
    informed, alone = score(messages, with_context=True), score(messages, with_context=False)
    print(f"| {len(messages)} messages | With the prompt and edits | The message alone |")
    print("|---|--:|--:|")
    for name in informed:
        print(f"| {name} | {informed[name]} | {alone[name]} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
