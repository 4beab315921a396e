"""`python -m benchmarks [NAME...]` prints a Markdown table each, and exits 1 past a limit."""

import sys
from importlib import import_module

from benchmarks.measure import print_results

NAMES = (
    *("hooks", "watcher", "agents", "reading", "commands", "short_commands", "redaction"),
    *("reply", "page", "page_actions", "page_sessions", "terminal", "machines", "bd_calls"),
    *("index", "open_sessions", "first_request"),
)


def main() -> int:
    over = False
    for name in sys.argv[1:] or NAMES:
        over |= print_results(name, import_module(f"benchmarks.{name}").run())
    return int(over)


sys.exit(main())
