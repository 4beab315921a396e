"""The lifecycle at the person's own terminal: showing text safely, and asking at a gate."""

import sys
from typing import TextIO

from agent_board.board.core.invisible import visible
from agent_board.board.core.verdicts import read_verdict
from agent_board.board.store.items import answer_gate
from agent_board.hooks.agents.shared.registry import inside_agent
from agent_board.lifecycle.engine import Engine, Gate
from agent_board.lifecycle.reports import Report


def is_present() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty() and not inside_agent()


def show(text: str, stream: TextIO | None = None) -> None:
    """Whatever would act on the terminal, or hide from the reader, is shown by its code."""
    print(visible(text.replace("\r\n", "\n")), file=stream, flush=True)


def ask(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def ask_at_gate(engine: Engine, gate: Gate) -> bool:
    """Show the request and record the answer, if there is a clear one."""
    show(f"In {engine.beads.folder}\n\n{gate.request}", sys.stderr)
    verb, reason = read_verdict(ask('Type "approve", or "refine" and what to change: '), gate.item)
    if verb not in ("approve", "refine"):
        return False
    answer_gate(engine.paths, gate.key, gate.digest, verb == "approve", reason)
    return True


def ask_for_input(report: Report) -> str:
    show(report.headline(), sys.stderr)
    return ask("Your answer, or nothing to stop here: ")
