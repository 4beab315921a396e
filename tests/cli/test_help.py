"""Help fits a terminal, names every command, and gives examples that parse."""

import re
import shlex

from agent_board.cli.parser import COMMANDS, parser_for


def help_of(home, command):
    text = home.call(*command, "--help", env={"COLUMNS": "80"}).stdout
    assert [line for line in text.splitlines() if len(line) > 80] == []
    return text


def parsed_examples(text):
    """A gap of two spaces, or a redirection, ends one."""
    examples = re.findall(r"^  agent-board\b ?(.*?)(?: {2,}.*| < .*)?$", text, re.MULTILINE)
    return [parser_for(words).parse_args(words) for words in map(shlex.split, examples)]


def test_the_overview_has_an_example_of_every_command(home):
    shown = {args.command for args in parsed_examples(help_of(home, []))}
    assert shown == {None, *COMMANDS}


def test_every_command_has_examples_of_its_own(home):
    nested = re.findall(r"^    (\w+)  ", help_of(home, ["lifecycle"]), re.MULTILINE)
    assert "approve" in nested
    for command in [*([name] for name in COMMANDS), *(["lifecycle", name] for name in nested)]:
        examples = parsed_examples(help_of(home, command).partition("\nexamples:\n")[2])
        assert {args.command for args in examples} == {command[0]}
