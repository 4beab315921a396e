"""`python -m benchmarks [NAME...]` prints a Markdown table each, and exits 1 past a limit."""

import sys
from importlib import import_module

NAMES = (
    *("hooks", "watcher", "agents", "reading", "commands", "redaction"),
    *("reply", "page", "page_actions", "page_sessions", "terminal", "machines", "bd_calls"),
    "index",
)


def main() -> int:
    over = False
    for name in sys.argv[1:] or NAMES:
        print(f"\n| {name} | Measured | Limit |\n|---|--:|--:|")
        for result in import_module(f"benchmarks.{name}").run():
            unit = result.unit if result.unit in ("x", "%", "") else f" {result.unit}"
            value = f"{result.value:z.{1 if result.value < 100 else 0}f}".removesuffix(".0")
            limit = "" if result.limit is None else f"{result.limit:g}{unit}"
            print(
                f"| {result.name} | {value}{unit}{' (over)' * result.over} | {limit} |", flush=True
            )
            over |= result.over
    return int(over)


sys.exit(main())
