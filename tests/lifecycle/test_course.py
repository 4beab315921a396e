"""The rules for sending back, dropping, and work that was closed with `bd`."""

import pytest

from agent_board.lifecycle.reports import steps_of
from agent_board.lifecycle.rules.advance import decide
from agent_board.lifecycle.rules.approval import plan_digest, question_digest
from agent_board.lifecycle.rules.envelope import envelope
from agent_board.lifecycle.rules.holding import Holder
from agent_board.lifecycle.rules.positions import RefusalError
from agent_board.lifecycle.rules.submissions import accept
from tests.support.lifecycle.workspace import (
    APPROVED,
    IMPLEMENTER,
    REVIEWER,
    epic,
    notes,
    planned,
    story,
    story_plan,
    task,
    task_plan,
    tracker_of,
)

IN_HAND = {"status": "in_progress", "assignee": IMPLEMENTER}
IN_REVIEW = {"status": "in_progress", "assignee": REVIEWER, "metadata": notes(review="due")}
REVIEWED = {"status": "closed", "assignee": REVIEWER, "metadata": notes(review="passed")}
CLOSED = {"status": "closed"}


def upcoming(tracker, *returns, approved="", answer=None):
    sent = [{"name": "n", "reason": reason} for reason in returns]
    return decide(tracker, tracker["t"], approved, answer, sent, lambda: frozenset(tracker.issues))


def with_child(make, phase, *labels, **fields):
    child = task("t.1", "t") if make is story else story("t.1", "specify", parent="t")
    return tracker_of(make("t", phase, *labels, **fields), child)


@pytest.mark.parametrize(
    ("make", "phase", "reason", "goes_to"),
    [
        (story, "specify", "Use tabs.", "specify"),
        *((story, each, "Use tabs.", "design") for each in ("design", "breakdown", "human")),
        *((story, each, "Use tabs.", "design") for each in ("apply", "verify")),
        *((story, each, "", "human") for each in ("apply", "verify")),
        *((epic, each, "Use tabs.", "architecture") for each in ("delivery", "validation")),
        (epic, "delivery", "", "approval"),
    ],
)
def test_an_item_can_be_sent_back_from_any_phase(make, phase, reason, goes_to):
    tracker = with_child(make, phase, APPROVED, metadata=notes(question="Which?"))
    change = upcoming(tracker, reason, approved=plan_digest(tracker, tracker["t"]))

    [edit] = change.writes
    assert (change.approval, change.returns) == ("", ["n"])
    assert edit.add == ["prism", f"phase:{make.__name__}:{goes_to}"]
    assert APPROVED in edit.remove
    assert edit.notes.get("feedback", "").endswith(reason)
    assert edit.notes.get("question") == ("" if reason else None)


def test_sending_back_frees_the_task_and_keeps_why_it_failed_but_a_withdrawal_leaves_it():
    failing = IN_HAND | {"metadata": notes(rounds="5", feedback="1 red")}
    tracker = tracker_of(story("t", "apply", APPROVED), task("t.1", "t", **failing))
    released, moved = upcoming(tracker, "Use tabs.").writes
    assert (released.fields, released.notes["rounds"]) == ({"status": "open", "assignee": ""}, "0")
    assert moved.notes["failure"].endswith("5 times: 1 red")
    assert [each.id for each in upcoming(tracker, "").writes] == ["t"]


def test_words_that_came_before_a_refinement_are_kept():
    tracker = with_child(story, "design", metadata=notes(question="Which?", feedback="Stream it."))
    answer = {"digest": question_digest(tracker["t"]), "approve": False, "reason": "The first"}
    first = upcoming(tracker, "Use tabs.", answer=answer)
    assert ("The first" in first.writes[0].notes["answers"], first.returns) == (True, [])
    assert upcoming(tracker, "Use tabs.").writes[0].notes["feedback"].startswith("Stream it.\n")


@pytest.mark.parametrize(
    ("before", "after", "summary"),
    [
        (IN_HAND, CLOSED, "Task t.1: closed without a review, so reopened."),
        (IN_REVIEW, CLOSED, "Task t.1: closed without a review, so reopened."),
        ({}, CLOSED, "Story t: it has changed since it was approved; now at Human."),
        (IN_REVIEW, CLOSED | {"assignee": ""}, "Story t: it has changed since it was approved"),
        (IN_HAND, {"acceptance_criteria": "It purges."}, "Story t: it has changed since it was"),
        (IN_HAND, {"design": "Purge too."}, "Story t: it has changed since it was"),
        (IN_REVIEW, REVIEWED | {"close_reason": "Closed"}, "Story t: every Task is closed"),
        (IN_REVIEW, {"metadata": {}}, "Task t.1: its review is due."),
    ],
)
def test_no_task_is_closed_past_both_its_review_and_the_person(before, after, summary):
    was, now = (
        tracker_of(story("t", "apply", APPROVED), task("t.1", "t", **fields))
        for fields in (before, before | after)
    )
    assert upcoming(now, approved=plan_digest(was, was["t"])).summary.startswith(summary)


@pytest.mark.parametrize(
    ("phase", "labels", "review", "reopens", "done"),
    [
        ("human", [], "", False, 3),
        ("apply", [APPROVED], "", True, 4),
        ("verify", [APPROVED], "due", True, 5),
        ("verify", [APPROVED], "passed", False, 6),
    ],
)
def test_a_closed_story_is_done_only_if_it_passed_verify(phase, labels, review, reopens, done):
    closed = story("t", phase, *labels, parent="t-e", metadata=notes(review=review), **CLOSED)
    tracker = tracker_of(closed, epic("t-e", "delivery", APPROVED))
    assert [step["status"] for step in steps_of(tracker, tracker["t"])].count("done") == done
    assert ("reopened" in str(upcoming(tracker, approved="x" * len(labels)))) == reopens
    in_delivery = decide(tracker, tracker["t-e"], "x", None, [], frozenset)
    assert ("reopened" in in_delivery.summary) == reopens


def replanned(result, *issues):
    tracker = tracker_of(*issues)
    return accept(tracker, upcoming(tracker), result)[0].writes


@pytest.mark.parametrize(
    "begun", [IN_HAND, REVIEWED, {"assignee": "dev"}, {"metadata": notes(report="Wrote it.")}]
)
def test_a_task_that_has_begun_cannot_be_dropped(begun):
    plan = task_plan(planned("a")) | {"drop": ["t.1"]}
    with pytest.raises(RefusalError, match="which has begun"):
        replanned(plan, story("t", "breakdown"), task("t.1", "t", **begun))


@pytest.mark.parametrize(
    ("entry", "drop", "reason"),
    [
        ({"key": "a", "id": "t.1"}, "t.1", "needs t.1, which is dropped"),
        (planned("a", "t.1"), "t.1", "needs t.1, which is dropped"),
        (planned("a"), "t", "not one of its children"),
    ],
)
def test_a_plan_cannot_rest_on_what_it_drops(entry, drop, reason):
    with pytest.raises(RefusalError, match=reason):
        replanned(task_plan(entry) | {"drop": [drop]}, story("t", "breakdown"), task("t.1", "t"))


def test_an_epic_drops_a_story_only_until_that_is_approved():
    plan, roadmap = story_plan(planned("a", title="Title of t.1")), epic("t", "roadmap")
    plan["drop"] = ["t.1"]
    writes = replanned(plan, roadmap, story("t.1", "human", parent="t"), task("t.1.1", "t.1"))
    assert [(each.kind, getattr(each, "id", "")) for each in writes[:2]] == [
        ("close", "t.1"),
        ("create", ""),
    ]
    with pytest.raises(RefusalError, match="has begun"):
        replanned(plan, roadmap, story("t.1", "apply", APPROVED, parent="t"))


@pytest.mark.parametrize(("phase", "joins"), [("design", True), ("apply", False)])
def test_later_words_reach_only_the_phases_that_plan(phase, joins):
    tracker = with_child(story, "design")
    assert (
        "add purge" in envelope(with_child(story, phase), upcoming(tracker), "add purge")
    ) == joins


@pytest.mark.parametrize(
    ("labels", "joins"), [(["delivery", APPROVED], True), (["roadmap"], False)]
)
def test_an_epic_that_is_planned_anew_does_not_steer_its_approved_story(labels, joins):
    tracker = tracker_of(
        epic("t-e", *labels, design="Add purge.", metadata=notes(feedback="Add purge.")),
        story("t", "apply", APPROVED, parent="t-e"),
        task("t.1", "t", **IN_HAND),
    )
    work = upcoming(tracker, approved=plan_digest(tracker, tracker["t"]))
    assert ("Add purge." in envelope(tracker, work, "")) == joins


@pytest.mark.parametrize(
    ("holder", "caller", "is_admitted"),
    [
        ("codex 1 /a", "codex 1 /b", True),
        ("codex 1 /a", "codex 2 /a", False),
        ("codex 1 /a", "callee  /a", False),
        ("codex 1 /a", "  /a", True),
        ("codex 1 /a", "  /b", False),
        ("  /a", "claude 2 /a", True),
        ("callee  /a", "callee  /a", True),
        ("callee  /a", "callee  /b", False),
    ],
)
def test_a_task_has_one_worker(holder, caller, is_admitted):
    first, second = (
        Holder(**dict(zip(Holder.model_fields, each.split(" "), strict=True)))
        for each in (holder, caller)
    )
    assert first.admits(second) == is_admitted
