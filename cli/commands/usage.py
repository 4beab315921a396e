"""`agent-board usage`: tokens and cost, by day, project, model or session."""

from __future__ import annotations

import argparse
import time

from agent_board.board.core.times import date_before, start_of_day
from agent_board.board.index.usage import GROUPINGS, MOST_DAYS, TOKEN_KEYS, usage_report
from agent_board.cli.indexing import from_index
from agent_board.cli.options import add_project, whole_number
from agent_board.cli.wording import print_json, words_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.index.view_types import UsageReport, UsageRow
    from agent_board.board.language import Words
    from agent_board.board.system.paths import Paths

_WORDED = ("session", "tokensText", "costText")


def configure(parser: argparse.ArgumentParser) -> None:
    span = parser.add_mutually_exclusive_group()
    span.add_argument(
        "--days",
        type=whole_number(MOST_DAYS),
        default=argparse.SUPPRESS,
        metavar="N",
        help="only the last N days, today included",
    )
    span.add_argument("--since", type=_date, metavar="DATE", help="only from that day on")
    parser.add_argument(
        "--by", choices=GROUPINGS, default="day", help="what each row adds up; day by default"
    )
    add_project(parser)
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, "search")
    since = args.since or (args.days and date_before(time.time(), args.days - 1))
    report = from_index(
        paths, words, lambda db: usage_report(db, words, args.by, since, args.only_project)
    )
    if not args.json:
        print("\n".join(_lines(report, words)))
        return 0
    print_json(
        by=report["by"],
        since=since,
        rows=[_without(row, *_WORDED) for row in report["rows"]],
        totals=_without(report["totals"], "key", "label", *_WORDED),
        unpricedModels=report["unpricedModels"],
    )
    return 0


def _date(text: str) -> str:
    if len(text) == 10 and text[4] == text[7] == "-" and start_of_day(text) is not None:
        return text
    raise argparse.ArgumentTypeError("DATE must be a day from 1970 on, such as 2027-03-14")


def _without(row: UsageRow, *keys: str) -> dict[str, object]:
    return {key: value for key, value in row.items() if key not in keys}


def _lines(report: UsageReport, words: Words) -> Iterator[str]:
    from agent_board.board.views.text import table

    def cells(row: UsageRow) -> tuple[str, ...]:
        counts = (f"{count:,}" for key, count in row.items() if key in TOKEN_KEYS)
        is_session = report["by"] == "session" and row["key"]
        first, last = (row["key"], row["label"]) if is_session else (row["label"], "")
        return first, *counts, row["costText"], last

    if report["rows"]:
        heads = (words[f"column.{key}"] for key in (report["by"], *TOKEN_KEYS, "cost"))
        rows = [(*heads, ""), *map(cells, (*report["rows"], report["totals"]))]
        yield table(rows, to_the_right=range(1, 6))
        if report["notes"]:
            yield ""
    yield from report["notes"]
