"""`agent-board answer`: list the cards, or answer one by the id that the list gave it."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import SimpleNamespace
from typing import TYPE_CHECKING, TypeVar, cast

from agent_board.board.core.errors import BoardError
from agent_board.board.core.invisible import visible
from agent_board.board.language import Words
from agent_board.board.listing import calm_line
from agent_board.board.replies.deliveries import Reply, followed
from agent_board.board.replies.whole_request import plain
from agent_board.board.store.settings import locate
from agent_board.board.system.paths import Paths
from agent_board.board.views.session_text import painted, patch_lines
from agent_board.cli.machines.cards import Cards, FarCards, OwnCards, short_id
from agent_board.cli.machines.reaching import list_each, visit
from agent_board.cli.wording import wants_colour, words_for
from agent_board.hooks.agents.shared.registry import inside_agent
from agent_board.hooks.watching import start_from_command

if TYPE_CHECKING:
    import argparse

    from agent_board.board.live.state import LiveCard
    from agent_board.board.view_types import Cell, ListedCard, Part, WholeRequest

T = TypeVar("T")
_CATALOGUES = ("live", "replies")


def configure(parser: argparse.ArgumentParser) -> None:
    from agent_board.cli.options import add_project  # `run_bare` does without argparse.

    parser.add_argument("card", nargs="?", help="a card's id; without one, list the cards")
    parser.add_argument(
        "options", nargs="*", metavar="OPTION", help="your choice, by its number or its label"
    )
    parser.add_argument("--text", help="your own words, or the reason for a refusal")
    parser.add_argument(
        "--scope", default="", help="allow more than this once, in a way that `answer CARD` lists"
    )
    parser.add_argument(
        "--seen", metavar="CODE", help="confirm an approval whose whole request was printed"
    )
    parser.add_argument("--dismiss", action="store_true", help="take the card off the board")
    parser.add_argument("--undo", action="store_true", help="bring a dismissed card back")
    add_project(parser)


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, *_CATALOGUES)
    has_reply = bool(args.options) or args.text is not None
    if args.seen and not args.options:
        raise BoardError("--seen goes with the option that it confirms")
    if args.scope and not args.options:
        raise BoardError("--scope goes with the option that allows")
    if not args.card:
        if has_reply or args.dismiss or args.undo:
            raise BoardError(words["whichCard"])
        _list_each(args, paths, words)
        return 0
    if inside_agent():
        raise BoardError(words["insideAgent"])
    if has_reply + args.dismiss + args.undo > 1:
        raise BoardError("--dismiss and --undo take no reply, and do not go together")
    if args.remote:
        with visit(args, paths, words) as far:
            _act(FarCards(far, words), args, has_reply)
    else:
        _act(OwnCards(paths, words, args.only_project), args, has_reply)
    return 0


def run_bare() -> int:
    """`answer` with no arguments."""
    paths, args = locate(), SimpleNamespace(remote=[], only_project=None)
    _list_each(cast("argparse.Namespace", args), paths, words_for(paths, None, *_CATALOGUES))
    start_from_command(paths)
    return 0


def _list_each(args: argparse.Namespace, paths: Paths, words: Words) -> None:
    list_each(
        args,
        paths,
        words,
        lambda: _list(OwnCards(paths, words, args.only_project)),
        lambda far: _list(FarCards(far, words)),
    )


def _act(cards: Cards, args: argparse.Namespace, has_reply: bool) -> None:
    words = cards.words
    if args.undo:
        found = [each["id"] for each in cards.dismissed() if short_id(each["id"]) == args.card]
        cards.restore(_only(found, words["cannotRestore"]))
        print(words["restored"])
        return
    card = _only(cards.named(args.card), cards.why_gone(args.card))
    if args.dismiss and card["source"] == "offer":
        raise BoardError("that question is no card, and goes at the session's next prompt")
    if args.dismiss:
        cards.dismiss(card["id"])
        print(words.say("dismissed", card=args.card))
    elif has_reply:
        choices = tuple(_choice(card, word, words) for word in args.options)
        reply = Reply(choices, (args.text or "").strip(), scope=args.scope)
        print(_send(cards, card, reply, args.seen))
    else:
        _show_whole(cards.whole_request(card["id"]), words)
        if card["reply"]["open"]:
            how = words.say("howToAnswer", card=args.card)
            # A question's options are part of the request. A permission's are the board's own.
            options = _option_lines(card, numbered=True) if card["reply"]["mustRead"] else ()
            print("", *options, how, sep="\n")


def _list(cards: Cards) -> None:
    words, listing = cards.words, cards.listing()
    for notice in listing["notices"]:
        print(f"⚠ {notice}")
    for card in map(cards.with_status, listing["needs"]):
        status = card["reply"]
        lines = [card["text"], card["note"] or ""]
        if status["open"] or not status["mustRead"]:
            lines += _option_lines(card, numbered=status["open"])
        if card["multiple"]:
            lines.append(words["severalOptions"])
        given = [*(card["options"][index] for index in status["choices"]), status["text"]]
        if answer := words["listSeparator"].join(filter(None, given)):
            lines.append(words.say("yourAnswer", answer=visible(answer).replace("\n", "\n    ")))
        lines.append(status["hint"])
        if not status["open"]:
            lines.append(visible(cards.how_to_resume(card)))
        facts = (card["place"], card["agent"], card["age"], card["part"])
        origin = " · ".join(filter(None, facts))
        print(f"{short_id(card['id'])}  {origin}", *filter(None, lines), sep="\n    ")
    how = words.say("howToAnswer", card=words["anyCard"])
    if ending := f"\n{how}" if listing["needs"] else calm_line(listing, words)[0]:
        print(ending)
    others = {"openQuestions": cards.questions(), "dismissedCards": cards.dismissed()}
    for heading, listed in others.items():
        if listed:
            print(f"\n{words[heading]}")
        for each in listed:
            print(f"  {short_id(each['id'])}  {each['project']}: {each['text']}")


def _option_lines(card: ListedCard, *, numbered: bool) -> Iterator[str]:
    for index, option in enumerate(card["options"]):
        yield f"[{index + 1}] {option}" if numbered else f"- {option}"
        if description := card["descriptions"][index]:
            yield f"    {description}"


def _only(found: list[T], otherwise: str) -> T:
    if len(found) != 1:
        raise BoardError(otherwise)
    return found[0]


def _choice(card: ListedCard, word: str, words: Words) -> int:
    """A word that is one option's number and another's label is refused."""
    found = [
        index
        for index, option in enumerate(card["options"])
        if word.casefold() in (str(index + 1), option.casefold())
    ]
    if len(found) != 1:
        problem = words["ambiguousOption" if found else "noSuchOption"]
        raise BoardError("\n".join([problem, *_option_lines(card, numbered=True)]))
    return found[0]


def _request_lines(parts: list[Part]) -> Iterator[Cell]:
    for part in parts:
        if part["kind"] == "diff" and part["label"] and part["text"]:
            yield part["label"], "bold"
            lines = patch_lines(part["text"].removesuffix("\n"))
            yield from ((f"  {line}", style) for line, style in lines)
        else:
            yield plain(part), ""


def _show_whole(whole: WholeRequest, words: Words, chosen: str = "") -> None:
    if whole["folder"]:
        print(words.say("folder", folder=whole["folder"]))
    print(painted(_request_lines(whole["parts"]), colour=wants_colour()))
    if whole["scopes"] and not chosen:
        print(f"\n{words['widerWays']}")
    for scope in whole["scopes"]:
        if chosen in ("", scope["id"]):
            heading = (
                f"\n{scope['label']}" if chosen else f"--scope {scope['id']}  {scope['label']}"
            )
            print(heading, *scope["detail"].split("\n"), sep="\n    ")
    sys.stdout.flush()


def _send(cards: Cards, card: LiveCard, reply: Reply, token: str | None) -> str:
    words, status, card_id = cards.words, card["reply"], card["id"]
    allows = reply.choices == (0,) and not reply.text
    if status["open"] and status["mustRead"] and allows and not token:
        whole = cards.whole_request(card_id)
        labels = {"": card["options"][0]} | {
            scope["id"]: scope["label"] for scope in whole["scopes"]
        }
        if reply.scope not in labels:
            raise BoardError(words.say("whichScope", card=short_id(card_id)))
        _show_whole(whole, words, reply.scope)
        token, option = whole["token"], labels[reply.scope]
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise BoardError(words.say("needsToken", token=token))
        print(words.say("confirm", option=option), end="", flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise BoardError(words["nothingSent"])
    outcome = cards.reply(card_id, reply, token or "")
    if outcome.soon:
        outcome = followed(lambda: cards.outcome(card_id, reply.id))
    if outcome.state in ("stale", "not-delivered", "unknown"):
        raise BoardError(outcome.message)
    return outcome.message
