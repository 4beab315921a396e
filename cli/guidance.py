"""Help's prose and examples, and advice on a mistyped word. Only help and errors load it."""

import re
import textwrap
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches

from agent_board.templates import read_template

_WIDTH = 78
_EXAMPLE_WIDTH = 38
# What other tools call our commands.
_ALSO_CALLED = {
    "setup": ("install", "init", "connect"),
    "setup --remove": ("uninstall", "disconnect"),
    "sessions": ("list", "ls", "ps"),
    "answer": ("reply", "approve", "allow", "deny"),
    "tick": ("done", "complete"),
    "remove": ("rm", "delete"),
    "search": ("find", "grep"),
    "usage": ("cost", "tokens"),
    "--serve": ("web", "open", "ui"),
}
_BAD_CHOICE = re.compile(r"argument (\S+): invalid choice: (['\"].*['\"]) \(choose from (.*)\)")


def help_texts(prog: str, summary: str) -> tuple[str, str]:
    """What stands before a command's options, and what stands after them."""
    texts = tomllib.loads(read_template("help.toml"))
    summary = _filled(f"{summary[0].upper()}{summary[1:].removesuffix('.')}.")
    if not (name := prog.partition(" ")[2]):
        groups = (_group(prog, title, lines) for title, lines in texts["overview"].items())
        more = f"For a command's options and more examples, run: {prog} COMMAND --help"
        return "\n\n".join([summary, *groups]), more
    command = texts["commands"].get(name, {"examples": {}})
    examples = (
        f"  # {does}\n  {prog} {words}".rstrip() for words, does in command["examples"].items()
    )
    before = f"{summary}\n\n{_filled(command.get('about', ''))}".strip()
    return before, "examples:\n" + "\n\n".join(examples)


def _group(prog: str, title: str, examples: dict[str, str]) -> str:
    lines = (f"  {f'{prog} {words}':{_EXAMPLE_WIDTH}}  {does}" for words, does in examples.items())
    return "\n".join([f"{title}:", *lines])


def _filled(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False)


def unknown_flag(word: str, options: str) -> str:
    """`options` is the text that lists the flags."""
    flags, name = _flags_in(options), word.partition("=")[0]
    begun = [flag for flag in flags if flag.startswith(f"--{name.lstrip('-')}")]
    return f"unknown argument {word!r}{_suggestion(name, flags, *begun if len(begun) == 1 else ())}"


def _unknown_command(word: str, commands: Iterable[str], options: str) -> str:
    meant = [ours for ours, theirs in _ALSO_CALLED.items() if word in theirs]
    meant += [flag for flag in _flags_in(options) if flag == f"--{word}"]
    return f"unknown command {word!r}{_suggestion(word, commands, *meant)}"


def in_plain_words(message: str, commands: Iterable[str], options: str) -> str:
    """Rewords argparse's complaint about a choice. `commands` are those of the top level."""
    if not (found := _BAD_CHOICE.fullmatch(message)):
        return message
    name, word, choices = found[1], found[2][1:-1], found[3].replace("'", "").split(", ")
    if commands:
        return _unknown_command(word, commands, options)
    return f"{name} is one of {', '.join(choices)}, not {word!r}{_suggestion(word, choices)}"


def _flags_in(options: str) -> list[str]:
    return sorted(set(re.findall(r"--[a-z][a-z-]*", options)))


def _suggestion(word: str, known: Iterable[str], *likely: str) -> str:
    close = likely or get_close_matches(word.lower(), set(known) - {word}, n=1, cutoff=0.7)
    return f"; did you mean {close[0]}?" if close and close[0] != word else ""
