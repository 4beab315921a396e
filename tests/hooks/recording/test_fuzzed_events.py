"""Whatever hooks are sent, in whatever order, the board stays readable and consistent."""

import json
from collections import Counter

from hypothesis import example, given
from hypothesis import strategies as st

from agent_board.board.core.times import DAY, HOUR
from agent_board.board.editing.tidy import tidy
from agent_board.board.language import Words
from agent_board.board.listing import listing_of
from agent_board.board.markdown.steps import MARKS
from agent_board.board.reader import Reading
from agent_board.board.store import hook_log
from agent_board.board.store.progress_file import read_progress
from agent_board.board.store.sidecars import read_sessions
from agent_board.hooks.agents.shared.call import Call
from agent_board.hooks.agents.shared.catching_up import observe
from agent_board.hooks.handling import run_hook
from agent_board.hooks.recording.recorder import record
from tests.support.drive import MODES, board_after, board_at
from tests.support.faults.mutations import TEXTS, fresh_home, mutated_json
from tests.support.installed import CAPTURES, capture

START = 1_800_000_000


def send(home, agent, payload):
    flags = ["--codex-report"] if payload.get("tool_name") == "update_plan" else MODES[agent]
    assert run_hook(Call(home.paths, flags, 0), payload) == 0


@given(st.sampled_from(CAPTURES), st.data())
def test_a_damaged_payload_costs_that_event_at_most(scenario, data):
    agent, payloads = scenario[0], capture(*scenario)
    index = data.draw(st.integers(0, len(payloads) - 1))
    damaged = data.draw(mutated_json(payloads[index]))
    with fresh_home() as home:
        for payload in [*payloads[:index], damaged]:
            send(home, agent, payload)
        hook_log.clear(home.paths)
        assert board_after(home, 0, days=1)["notices"] == []
        for payload in payloads[index:]:
            send(home, agent, payload)
        assert board_after(home, 0, days=1)["notices"] == []


def event(kind, **fields):
    return st.fixed_dictionaries({"kind": st.just(kind), **fields})


WORDS = st.sampled_from(["Fix the bug", "Write the docs", "continue", "Which one?"]) | TEXTS
OWNERS = st.sampled_from(["", "", "helper"])
STEPS = st.lists(
    st.fixed_dictionaries({"status": st.sampled_from(["done", *MARKS]), "text": WORDS}), max_size=3
)
QUESTIONS = st.lists(
    st.fixed_dictionaries({"text": WORDS, "note": WORDS, "options": st.just([])}),
    min_size=1,
    max_size=2,
)
REQUESTS = st.sampled_from(["permission", "question", "plan", "dialog", "async"])
STATES = st.sampled_from(["", "working", "waiting", "done", "ended"])
EVENTS = st.one_of(
    *(event(kind, text=WORDS) for kind in ("prompt", "turn_end", "denied")),
    *(event(kind, owner=OWNERS) for kind in ("tool", "interrupt", "subagent_end", "settled")),
    *map(event, ("start", "wake")),
    event("ask", request=REQUESTS, questions=QUESTIONS, owner=OWNERS, detail=st.just({})),
    event("fail", text=WORDS, owner=OWNERS),
    event("plan", steps=STEPS),
    event("report", title=WORDS, steps=STEPS, state=STATES, project=WORDS, context=WORDS),
    event("end", deliberate=st.booleans()),
)
GAPS = st.sampled_from([1, 1, 1, 1, HOUR, 2 * DAY, 9 * DAY, -HOUR])


def check_consistency(home, now):
    reading = Reading(home.paths, Words("en"), observe, now)
    document, listing = reading.document(90), listing_of(reading.writer)
    assert document["notices"] == []
    json.dumps(document, ensure_ascii=False, allow_nan=False).encode()
    keys = [row["key"] for rows in listing["shelves"].values() for row in rows]
    keys += {card["key"] for card in listing["needs"]}
    assert len(keys) == len(set(keys))
    # No text has broken out of its block, and each task has exactly one.
    progress = read_progress(home.paths)
    tasks = [task for session in read_sessions(home.paths)[0] for task in session["tasks"]]
    assert len({entry.key for entry in progress.entries if entry.closed}) == len(tasks)
    assert len(progress.entries) == len(tasks)
    assert set(Counter(line for line in progress.lines if line[:3] == "## ").values()) <= {1}


PROMPT = {"kind": "prompt", "text": "Fix the bug"}
HALF_DONE = [{"status": status, "text": "Fix the bug"} for status in ("done", "doing")]


@example(
    [
        *[("a", PROMPT | {"text": ""}, 1)] * 3,
        ("a", {"kind": "plan", "steps": HALF_DONE}, 1),
        ("a", PROMPT, 1),
        ("a", {"kind": "start"}, 1),
        ("b", {"kind": "tool", "owner": ""}, 9 * DAY),
        ("b", PROMPT | {"text": ""}, 1),
        ("a", PROMPT, 1),
    ]
)
@given(st.lists(st.tuples(st.sampled_from("ab"), EVENTS, GAPS), max_size=12))
def test_any_sequence_of_events_gives_one_row_and_one_block_for_each_task(happenings):
    now = START
    with fresh_home() as home:
        for session, happening, gap in happenings:
            now += gap
            origin = {"session": session, "cwd": "/app"}
            record(home.paths, "codex", {**happening, **origin}, clock=lambda at=now: at)
            check_consistency(home, now)
        now += 8 * DAY
        before = board_at(home, now, days=90)
        tidy(home.paths, now)
        after = board_at(home, now, days=90)
        check_consistency(home, now)
    assert after["needs"] == before["needs"]
    assert len(after["finished"]) == len(before["finished"])
