"""The argument parser, and the options that every command takes."""

from __future__ import annotations

import argparse
import sys

from agent_board.board.language import LANGUAGES, language_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any, NoReturn, Protocol

    class Options(Protocol):
        """A parser, or one group of its options."""

        def add_argument(self, *names: str, **options: Any) -> object: ...


SESSION_HELP = "a unique part of its id, title or branch, or its project if it is the only one"
_NO_FLAG = "\0"  # Marks a word after `--`. No real argument can hold it.


class Parser(argparse.ArgumentParser):
    commands: Collection[str] = ()  # only at the top level
    _takes_words = False

    def add_argument(self, *names: Any, **options: Any) -> argparse.Action:
        if not names[0].startswith("-"):
            self._takes_words = True
            if "choices" not in options:
                options.setdefault("metavar", names[0].upper())
            if options.get("nargs") == "*":
                options.setdefault("default", [])  # Or an error would call it required.
        return super().add_argument(*names, **options)

    def format_help(self) -> str:
        from agent_board.cli.guidance import help_texts

        summary, self.formatter_class = self.description, argparse.RawDescriptionHelpFormatter
        self.description, self.epilog = help_texts(self.prog, summary or "")
        text = super().format_help()
        self.description, self.epilog = summary, None
        return text

    def error(self, message: str) -> NoReturn:
        """Exit 1: to an agent, argparse's usual 2 means "deny"."""
        from agent_board.cli.guidance import in_plain_words

        message = in_plain_words(message, self.commands, super().format_help())
        self.print_usage(sys.stderr)
        self.exit(1, f"{self.prog}: {message}\nFor examples, run: {self.prog} --help\n")

    def refuse_unknown(self, words: list[str]) -> None:
        if words and words[0].startswith("-"):
            from agent_board.cli.guidance import unknown_flag

            self.error(unknown_flag(words[0], super().format_help()))
        if words:
            advice = (
                "put text that has spaces in quotes"
                if self._takes_words
                else "only options go here"
            )
            self.error(f"unexpected word {words[0]!r}; {advice}")


class CommandParser(Parser):
    """Takes words after flags too, and answers a mistake with its own usage."""

    _is_leaf = True
    _parsing = False

    def add_subparsers(self, **options: Any) -> Any:
        self._is_leaf = False
        return super().add_subparsers(**options)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        # Before Python 3.13, mixed parsing calls this method in its turn and drops a `--`.
        if self._parsing or not self._is_leaf:
            return super().parse_known_args(args, namespace)
        end = args.index("--") if "--" in args else len(args)
        words = [_NO_FLAG + word if word.startswith("-") else word for word in args[end + 1 :]]
        self._parsing = True
        namespace, unknown = self.parse_known_intermixed_args([*args[:end], *words], namespace)
        self._parsing = False
        self.refuse_unknown(_as_typed(unknown))
        vars(namespace).update({name: _as_typed(each) for name, each in vars(namespace).items()})
        return namespace, []


def _as_typed(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_typed, value))
    return value.removeprefix(_NO_FLAG) if isinstance(value, str) else value


def add_shared(parser: argparse.ArgumentParser) -> None:
    """They may come before or after a command's name, so a subparser sets no default."""
    parser.allow_abbrev = False
    shared = parser.add_argument_group("options of every command")
    shared.add_argument(
        "--lang",
        type=_language,
        default=argparse.SUPPRESS,
        help=f"the board's language: {', '.join(LANGUAGES)}",
    )
    shared.add_argument(
        "--progress-file",
        metavar="PATH",
        default=argparse.SUPPRESS,
        help="use the board that this file holds",
    )


def _language(name: str) -> str:
    if language := language_named(name):
        return language
    raise argparse.ArgumentTypeError(f"choose one of {', '.join(LANGUAGES)}")


def add_session(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("session", help=SESSION_HELP)


def add_project(parser: argparse.ArgumentParser) -> None:
    """It may come before the command's name too, so it sets no default."""
    parser.add_argument(
        "--project",
        dest="only_project",
        default=argparse.SUPPRESS,
        metavar="NAME",
        help="leave the other projects out",
    )


def whole_number(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if text.isascii() and text.isdigit() and len(text) < 9 and 1 <= int(text) <= most:
            return int(text)
        raise argparse.ArgumentTypeError(f"N must be a whole number from 1 to {most}")

    return parse


def add_page_options(parser: Options) -> None:
    parser.add_argument("--port", type=_port, metavar="N", help="the page's port")
    parser.add_argument("--no-open", action="store_true", help="serve the page without opening it")


def _port(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 9 and int(text) < 65536:
        return int(text)
    raise argparse.ArgumentTypeError("N must be a port number, or 0 for any free one")
