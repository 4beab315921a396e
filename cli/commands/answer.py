"""`agent-board answer`: list the cards, or answer one by the id that the list gave it."""

import argparse
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.core.invisible import visible
from agent_board.board.document import DocumentWriter
from agent_board.board.language import Words
from agent_board.board.listing import calm_line, listing_of
from agent_board.board.markdown.progress import Progress
from agent_board.board.model.rows import Card
from agent_board.board.reader import Reading
from agent_board.board.replies.deliveries import Reply, followed
from agent_board.board.replies.live_sessions import has_ended
from agent_board.board.replies.sending import Replies
from agent_board.board.replies.whole_request import Part, WholeRequest, plain
from agent_board.board.store.receipts import read_receipts
from agent_board.board.system.paths import Paths
from agent_board.board.views.session_text import painted, patch_lines
from agent_board.cli.show import wants_colour, words_for
from agent_board.cli.wiring import live_observer, replies_for
from agent_board.hooks.agents.shared.registry import inside_agent, resume_command

if TYPE_CHECKING:
    from agent_board.board.listing import Cell, ListedCard


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("card", nargs="?", help="a card's id; without one, list the cards")
    parser.add_argument("options", nargs="*", metavar="option", help="its number or its label")
    parser.add_argument("--text", help="your own words, or the reason for a refusal")
    parser.add_argument(
        "--scope", default="", help="allow more than this once, in a way that `answer CARD` lists"
    )
    parser.add_argument(
        "--seen", metavar="CODE", help="confirm an approval whose whole request was printed"
    )
    parser.add_argument("--dismiss", action="store_true", help="take the card off the board")
    parser.add_argument("--undo", action="store_true", help="bring a dismissed card back")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, "live", "replies")
    writer = _read(paths, words, args.only_project)
    replies = replies_for(paths, words)
    has_reply = bool(args.options) or args.text is not None
    if args.seen and not args.options:
        raise BoardError("--seen goes with the option that it confirms")
    if args.scope and not args.options:
        raise BoardError("--scope goes with the option that allows")
    if not args.card:
        if has_reply or args.dismiss or args.undo:
            raise BoardError(words["whichCard"])
        _list(writer, replies)
        return 0
    if inside_agent():
        raise BoardError(words["insideAgent"])
    if has_reply + args.dismiss + args.undo > 1:
        raise BoardError("--dismiss and --undo take no reply, and do not go together")
    if args.undo:
        card = _named(replies.dismissed(writer.board), args.card, words["cannotRestore"])
        replies.set_dismissed(card, False)
        print(words["restored"])
        return 0
    answered = [each for each in read_receipts(paths) if digest(each) == args.card]
    gone = replies.too_late(answered[0]).message if answered else words["noSuchCard"]
    card = _named(writer.cards() + writer.board.questions, args.card, gone)
    if args.dismiss and card.source == "offer":
        raise BoardError("that question is no card, and goes at the session's next prompt")
    if args.dismiss:
        replies.set_dismissed(card, True)
        print(words.say("dismissed", card=args.card))
    elif has_reply:
        choices = tuple(_choice(writer, card, word) for word in args.options)
        reply = Reply(choices, (args.text or "").strip(), scope=args.scope)
        print(_send(replies, card, reply, args.seen, words))
    else:
        _show_whole(replies.whole_request(card), words)
    return 0


def _short_id(card: Card) -> str:
    """Unlike a place in the list, it cannot come to mean another request."""
    return digest(card.id)


def _read(paths: Paths, words: Words, project: str | None) -> DocumentWriter:
    """Sessions can be answered even while the progress file cannot be read."""
    try:
        return Reading(paths, words, live_observer(paths), time.time(), project).writer
    except (BoardError, OSError) as error:
        reading = Reading(paths, words, live_observer(paths), time.time(), project, Progress(""))
        reading.board.notices.append(words.say("onlySessions", reason=reason_of(error)))
        return reading.writer


def _list(writer: DocumentWriter, replies: Replies) -> None:
    words, listing = writer.words, listing_of(writer)
    for notice in listing["notices"]:
        print(f"⚠ {notice}")
    for card, listed in zip(writer.cards(), listing["needs"], strict=True):
        status, session = replies.status(card), card.row.session
        lines = [listed["text"], listed["note"] or ""]
        if status["open"] or not status["mustRead"]:
            lines += _option_lines(listed, numbered=status["open"])
        lines += [words["severalOptions"]] * card.multiple
        given = [*(listed["options"][index] for index in status["choices"]), status["text"]]
        if answer := words["listSeparator"].join(filter(None, given)):
            lines.append(words.say("yourAnswer", answer=visible(answer).replace("\n", "\n    ")))
        lines.append(writer.text(status["hint"]))
        if session and not status["open"] and has_ended(session):
            lines.append(visible(resume_command(session)))
        facts = (listed["project"], listed["agent"], listed["age"], listed["part"])
        origin = " · ".join(filter(None, facts))
        print(f"{_short_id(card)}  {origin}", *filter(None, lines), sep="\n    ")
    if ending := f"\n{words['howToAnswer']}" if listing["needs"] else calm_line(listing, words)[0]:
        print(ending)
    others = {
        "openQuestions": writer.board.questions,
        "dismissedCards": replies.dismissed(writer.board),
    }
    for heading, cards in others.items():
        if cards := [card for card in cards if writer.shows(card.row.project)]:
            print(f"\n{words[heading]}")
        for card in cards:
            print(f"  {_short_id(card)}  {writer.text(f'{card.row.project}: {card.text}')}")


def _option_lines(card: "ListedCard", *, numbered: bool) -> Iterator[str]:
    for index, option in enumerate(card["options"]):
        yield f"[{index + 1}] {option}" if numbered else f"- {option}"
        if description := card["descriptions"][index]:
            yield f"    {description}"


def _named(cards: list[Card], name: str, otherwise: str) -> Card:
    found = [card for card in cards if _short_id(card) == name]
    if len(found) != 1:
        raise BoardError(otherwise)
    return found[0]


def _choice(writer: DocumentWriter, card: Card, word: str) -> int:
    """A word that is one option's number and another's label is refused."""
    found = [
        index
        for index, option in enumerate(writer.card(card)["options"])
        if word.casefold() in (str(index + 1), option.casefold())
    ]
    if len(found) != 1:
        raise BoardError(writer.words["ambiguousOption" if found else "noSuchOption"])
    return found[0]


def _request_lines(parts: list[Part]) -> Iterator["Cell"]:
    for part in parts:
        if part["kind"] == "diff" and part["label"] and part["text"]:
            yield part["label"], "bold"
            lines = patch_lines(part["text"].removesuffix("\n"))
            yield from ((f"  {line}", style) for line, style in lines)
        else:
            yield plain(part), ""


def _show_whole(whole: WholeRequest, words: Words, chosen: str = "") -> None:
    if whole.folder:
        print(words.say("folder", folder=whole.folder))
    print(painted(_request_lines(whole.parts), colour=wants_colour()))
    if whole.scopes and not chosen:
        print(f"\n{words['widerWays']}")
    for scope in whole.scopes:
        if chosen in ("", scope["id"]):
            heading = (
                f"\n{scope['label']}" if chosen else f"--scope {scope['id']}  {scope['label']}"
            )
            print(heading, *scope["detail"].split("\n"), sep="\n    ")
    sys.stdout.flush()


def _send(replies: Replies, card: Card, reply: Reply, token: str | None, words: Words) -> str:
    status, allows = replies.status(card), reply.choices == (0,) and not reply.text
    if status["open"] and status["mustRead"] and allows and not token:
        whole = replies.whole_request(card)
        labels = {"": card.options[0]} | {scope["id"]: scope["label"] for scope in whole.scopes}
        if reply.scope not in labels:
            raise BoardError(words.say("whichScope", card=_short_id(card)))
        _show_whole(whole, words, reply.scope)
        token, option = whole.token, labels[reply.scope]
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise BoardError(words.say("needsToken", token=token))
        print(words.say("confirm", option=option), end="", flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise BoardError(words["nothingSent"])
    outcome = replies.send(card, reply, token or "")
    if outcome.soon:
        outcome = followed(lambda: replies.outcome(card.id, reply.id))
    if outcome.state in ("stale", "not-delivered", "unknown"):
        raise BoardError(outcome.message)
    return outcome.message
