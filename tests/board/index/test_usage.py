"""`usage`: what is counted, on which day, and at what cost."""

import json
import time
from datetime import UTC, datetime
from functools import partial

import pytest
from genai_prices import Usage, calc_price
from genai_prices.data_snapshot import get_snapshot

from agent_board.board.index.database import with_database
from agent_board.board.index.prices import FAST, cost_of, periods_of
from agent_board.board.index.usage import session_total, usage_report
from agent_board.board.language import Words
from tests.support.past import MARCH, Past, index_of, usage
from tests.support.transcripts import dated, lines_of

REQUEST = 0.0075  # dollars for 1,000 tokens in and 100 out


def inputs(home, *arguments, **options):
    return {row["key"]: row["inputTokens"] for row in usage(home, *arguments, **options)["rows"]}


def costs(home):
    totals = usage(home)["totals"]
    return totals["inputTokens"], totals["cost"], totals["estimatedCost"]


def test_a_message_on_several_rows_counts_once_and_by_its_last_row(home):
    session = Past(home).asked("Go").says(request="one", output_tokens=1)
    assert usage(home)["totals"]["outputTokens"] == 1
    session.says(request="one", output_tokens=70).says(model="<synthetic>")
    totals = usage(home)["totals"]
    assert (totals["inputTokens"], totals["outputTokens"]) == (1000, 70)


def test_a_fork_counts_its_own_requests_and_a_subagent_counts_for_its_session(home):
    parent = Past(home, "z-parent").asked("Go").says().says()
    Past(home, "z-parent", subagent="agent-1").asked("Look").says()
    parent.fork(home, "a-fork").asked("Again").says()
    assert inputs(home, "--by", "session") == {"z-parent": 3000, "a-fork": 1000}
    total = with_database(str(index_of(home)), lambda db: session_total(db, "claude.z-parent"))
    assert (total["totalTokens"], total["cost"]) == (3300, 3 * REQUEST)


def test_writes_that_last_an_hour_cost_more(home):
    written = {"input_tokens": 0, "output_tokens": 0, "cache_creation_input_tokens": 100_000}
    Past(home, "short").says(**written)
    Past(home, "long").says(**written, cache_creation={"ephemeral_1h_input_tokens": 100_000})
    rows = usage(home, "--by", "session")["rows"]
    assert [(row["key"], row["cost"]) for row in rows] == [("long", 1.0), ("short", 0.625)]


def test_a_long_context_is_dearer_only_for_the_request_that_has_it(home):
    session = Past(home)
    for count in (150_000, 150_000, 250_000):
        session.says(model="claude-sonnet-4-5", input_tokens=count, output_tokens=0)
    assert usage(home)["totals"]["cost"] == pytest.approx(0.3 * 3 + 0.25 * 6)


def test_an_unknown_model_has_no_cost_and_an_estimate_says_so(home):
    Past(home).says(model="home-grown")
    assert usage(home)["totals"]["cost"] is None
    Past(home).says()
    report = usage(home, "--by", "model")
    assert [row["cost"] for row in report["rows"]] == [REQUEST, None]
    assert (report["totals"]["unpricedTokens"], report["unpricedModels"]) == (1100, ["home-grown"])
    printed = home.call("usage").stdout
    assert "~$0.0075+" in printed
    assert "estimate at API prices" in printed
    assert "No price is known for home-grown" in printed


def test_the_agents_own_cost_replaces_the_estimate_and_brings_its_side_requests(home):
    session = Past(home).asked("Go").says().exits(2, 0.5, "claude-opus-4-6[1m]")
    assert costs(home) == (2000, 0.5, 0)
    assert "~" not in home.call("usage").stdout
    session.asked("More").says()
    assert costs(home) == (3000, 0.5 + REQUEST, REQUEST)
    session.exits(3, 0.75)
    assert costs(home) == (3000, 0.75, 0)


def test_forks_do_not_pay_their_parents_bill_again(home):
    parent = Past(home, "parent").asked("Go").says().exits(2, 0.5)
    parent.fork(home, "first").asked("One way").says().exits(3, 0.75)
    second = parent.fork(home, "second")
    second.at += 60
    second.asked("Another").says().says().exits(4, 1.5)
    rows = usage(home, "--by", "session")["rows"]
    assert {row["key"]: row["cost"] for row in rows} == {"parent": 0.5, "first": 0.25, "second": 1}
    assert costs(home) == (5000, 1.75, 0)


def test_a_bill_that_does_not_fit_the_requests_leaves_the_estimate(home):
    Past(home, "killed").says().says().exits(1, 9, startTime=2)
    Past(home, "guessed").says().exits(1, 9, startTime=3, hasUnknownModelCost=True)
    assert costs(home) == (3000, 3 * REQUEST, 3 * REQUEST)


def test_a_branch_made_in_the_terminal_starts_a_bill_of_its_own(home):
    Past(home).says().exits(1, 0.5).fork(home, "branch").says().exits(1, 0.25, startTime=2)
    assert costs(home) == (2000, 0.75, 0)


def test_days_follow_the_time_zone(home):
    evening = datetime(2026, 3, 20, 18, 10, tzinfo=UTC).timestamp()
    Past(home, at=evening).says()
    Past(home, at=evening + 600).says()
    assert inputs(home) == {"2026-03-20": 2000}
    nepal = {"TZ": "<+0545>-5:45"}
    assert inputs(home, env=nepal) == {"2026-03-20": 1000, "2026-03-21": 1000}
    assert inputs(home, "--since", "2026-03-21", env=nepal) == {"2026-03-21": 1000}


def test_the_last_days_and_one_project(home):
    Past(home, "old").says()
    Past(home, "new", home.path / "Shop", at=time.time()).says()
    Past(home, "other", home.path / "x/shop").says()
    assert inputs(home, "--days", "2", "--by", "session") == {"new": 1000}
    assert sorted(inputs(home, "--by", "project").values()) == [1000, 2000]
    assert inputs(home, "--project", "SHOP", "--by", "session") == {"new": 1000, "other": 1000}
    assert "No usage" in home.call("usage", "--project", "nothing").stdout


@pytest.mark.parametrize("wrong", [("--since", "2026-02-30"), ("--since", "May"), ("--by", "hour")])
def test_a_wrong_argument_is_named(home, wrong):
    done = home.call("usage", *wrong, check=False)
    assert (done.returncode, wrong[0] in done.stderr.splitlines()[-2]) == (1, True)


def test_the_table_explains_only_the_marks_that_it_has_and_names_a_mistyped_project(home):
    Past(home).asked("Feed the quokka").says(model="home-made")
    printed = home.call("usage").stdout
    assert "cost unknown" in printed
    assert {"+", "–", "~"}.isdisjoint(printed)
    Past(home, "priced").asked("Wash it").says()
    assert "+ marks" in home.call("usage").stdout
    for command in (["usage"], ["search", "quokka"]):
        assert "a project named “projcet”" in home.call(*command, "--project", "projcet").stdout


def test_a_session_whose_transcript_is_gone_says_so_and_is_no_link(home):
    def row():
        read = partial(usage_report, words=Words("en", "search"), by="session", since=None)
        home.call("usage")
        (only,) = with_database(str(index_of(home)), read)["rows"]
        return only["session"], only["label"]

    past = Past(home).asked("Feed the quokka").says()
    assert row() == ("claude.old-one", "claude · project · Feed the quokka")
    past.path.unlink()
    assert row() == ("", "claude · project · 2026-03-20 · transcript deleted")
    assert "\nold-one " in home.call("usage", "--by", "session").stdout


def test_an_old_codexs_repeated_and_replayed_totals_count_once(home):
    def row(kind, **payload):
        return {"type": kind, "payload": payload}

    def count(requests):
        total = {"total_tokens": 110 * requests, "output_tokens": 10 * requests}
        last = {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 10}
        info = {"total_token_usage": total, "last_token_usage": last}
        return row("event_msg", type="token_count", info=info)

    def turn(name):
        return row("turn_context", turn_id=name, model="gpt-5")

    first = [row("session_meta", id="parent", cwd="/p"), turn("1"), count(1), count(1), count(2)]
    rollouts = {
        "sessions/2026/03/20/rollout-2": [
            *(row("session_meta", id="fork", cwd="/p"), *first, turn("3"), count(2), count(3))
        ],
        "archived_sessions/rollout-1": [*first, turn("2"), count(2), count(3), count(4)],
    }
    for number, (name, rows) in enumerate(rollouts.items()):
        (path := home.path / f".codex/{name}.jsonl").parent.mkdir(parents=True)
        path.write_bytes(lines_of(dated(rows, MARCH + number)))
    assert inputs(home, "--by", "session") == {"parent": 160, "fork": 40}
    assert inputs(home, "--by", "model") == {"gpt-5": 200}


def test_an_old_copilots_totals_count_once_whether_or_not_they_run_on(home):
    def used(requests):
        return {"inputTokens": 150_001 * requests, "outputTokens": 10, "cacheReadTokens": requests}

    def exits(requests, **fields):
        metrics = {"claude-sonnet-4.5": {"requests": {"count": requests}, "usage": used(requests)}}
        return "session.shutdown", {"modelMetrics": metrics, **fields}

    events = [
        ("session.start", {"copilotVersion": "1.0.60", "context": {"cwd": "/p"}}),
        *(exits(2), exits(3), ("session.shutdown", {"modelMetrics": 7})),
        exits(5, eventsFileSizeBytes=1),  # A later release, which made two more
        ("session.usage_record", {"usage": {"model": "claude-sonnet-4.5", **used(1)}}),
        *(exits(6, eventsFileSizeBytes=2), exits(6, eventsFileSizeBytes=3)),
    ]
    rows = [{"type": kind, "data": data, "id": f"{n}"} for n, (kind, data) in enumerate(events)]
    (path := home.path / ".copilot/session-state/old/events.jsonl").parent.mkdir(parents=True)
    path.write_bytes(lines_of(dated(rows, MARCH)))
    totals = usage(home)["totals"]
    assert [totals[f"{kind}Tokens"] for kind in ("input", "output", "cacheRead")] == [
        1_200_000,
        30,
        8,
    ]
    assert totals["cost"] == pytest.approx(3.6, abs=0.01)  # None is priced as a long context.


def test_an_old_geminis_session_is_one_object(home):
    (chats := home.path / ".gemini/tmp/abc/chats").mkdir(parents=True)
    said = {"id": "1", "type": "gemini", "content": "Hi", "model": "gemini-2.5-pro"}
    messages = dated([{**said, "tokens": {"input": 30, "output": 5, "cached": 10}}], MARCH)
    (chats / "session-1.json").write_text(json.dumps({"sessionId": "old", "messages": messages}))
    assert inputs(home, "--by", "session") == {"old": 20}


def test_the_kept_prices_agree_with_the_library_for_every_makers_models():
    makers = [each for each in get_snapshot().providers if each.id in MAKERS]
    compared = 0
    for name in (model.id for maker in makers for model in maker.models):
        for model, variant in ((name, None), (name + FAST, {"speed": "fast"})):
            for at, reads in CASES if (periods := periods_of(model)) else ():
                used = {"cache_read_tokens": reads, "cache_write_tokens": 300}
                used |= {"cache_write_1h_tokens": 100, "cache_write_5m_tokens": 200}
                theirs = calc_price(
                    Usage(input_tokens=1300 + reads, output_tokens=70, **used),
                    name,
                    genai_request_timestamp=datetime.fromtimestamp(at, UTC),
                    price_context=variant,
                )
                ours = cost_of(periods, at, (1000, 70, reads, 300, 100), 1300 + reads)
                assert ours == pytest.approx(float(theirs.total_price)), model
                compared += 1
    assert compared > 500


MAKERS = ("anthropic", "openai", "google", "deepseek", "x-ai", "moonshotai")
CASES = [(MARCH - 9e6, 300_000), (MARCH + 2.5e7, 5000), (MARCH + 2.5e7 + 40_000, 198_700)]
