"""`agent-board search`: words in tasks, the journal, the archive and every past session."""

from __future__ import annotations

import argparse
import time
from functools import partial

from agent_board.board.core.errors import BoardError
from agent_board.board.index.matching import Query
from agent_board.board.index.search import DEFAULT_HITS, MOST_HITS, search
from agent_board.board.markdown.progress import Progress
from agent_board.board.reader import Reading
from agent_board.cli.indexing import from_index
from agent_board.cli.options import add_project, whole_number
from agent_board.cli.wording import print_json, wants_colour, words_for
from agent_board.hooks.agents.shared.catching_up import observe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.index.view_types import Hit, SearchResults
    from agent_board.board.language import Words
    from agent_board.board.system.paths import Paths

_FOR_VIEWS = ("session", "key", "filedAs", "steps", "notes", "about", "whence", "age", "label")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="+", metavar="WORD", help="a hit has every word, in upper or lower case"
    )
    parser.add_argument(
        "--limit",
        type=whole_number(MOST_HITS),
        default=DEFAULT_HITS,
        metavar="N",
        help=f"print the newest N hits ({DEFAULT_HITS} by default)",
    )
    add_project(parser)
    parser.add_argument("--json", action="store_true", help="print them as JSON")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words, text = words_for(paths, args.lang, "search"), " ".join(args.words)
    if not Query(text, words).words:
        raise BoardError(words["emptyQuery"])
    read, problems = partial(Reading, paths, words, observe, time.time(), args.only_project), []
    try:
        writer = read().writer
    except (BoardError, OSError) as error:  # The rest can be searched without the progress file.
        writer = read(Progress("")).writer
        problems.append(writer.text(words.reason(error)))
    results = from_index(paths, words, lambda db: search(db, paths, writer, text, args.limit))
    results["notices"] += problems
    if args.only_project and not results["total"]:  # Its name may be mistyped.
        results["summary"] = words.say("noHitsIn", project=writer.text(args.only_project))
    if not args.json:
        print("\n".join(_lines(results, words)))
        return 0
    hits = list(map(_described, results["hits"]))
    print_json(total=results["total"], hits=hits, notices=results["notices"])
    return 0


def _described(hit: Hit) -> dict[str, object]:
    described = {key: value for key, value in hit.items() if key not in _FOR_VIEWS}
    return {**described, "excerpt": "".join(piece for piece, _ in hit["excerpt"])}


def _lines(results: SearchResults, words: Words) -> Iterator[str]:
    from agent_board.board.views.text import paint

    colour = wants_colour()

    def styled(text: str, style: str) -> str:
        return paint(text, style) if colour else text

    yield from (f"⚠ {notice}" for notice in results["notices"])
    for hit in results["hits"]:
        yield styled(hit["title"], "bold")
        yield styled("  " + " · ".join(filter(None, (hit["about"], hit["id"]))), "dim")
        if hit["excerpt"]:
            pieces = (styled(text, "yellow") if style else text for text, style in hit["excerpt"])
            yield f"  {styled(words.say('foundIn', label=hit['label']), 'cyan')}{''.join(pieces)}"
        yield ""
    ending = [results["summary"]]
    if results["total"] > len(results["hits"]):
        ending.append(words["seeMoreHits"])
    if any(hit["actions"] for hit in results["hits"]):
        ending.append(words["seeHit"])
    yield " ".join(ending)
