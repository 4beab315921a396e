"""Engines that are killed, engines that race, and a random walk over both with a forging model."""

import itertools
import json
import multiprocessing
import os
import random
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_board.lifecycle.beads import BeadsError
from tests.support.lifecycle.workspace import (
    APPROVED,
    CHECKS_FAILED,
    DESIGN,
    FAILED,
    GOOD_RESULTS,
    bounce,
    children,
    epic,
    planned,
    story,
    story_plan,
    task,
    task_plan,
)


def killed(beads, operation, at_call):
    """Run it in a process that gets SIGKILL at that `bd` call. False if it ended sooner.

    A relabelling is cut in half: its labels are added, and the old ones are not removed.
    """

    def child():
        numbers = itertools.count()

        def before(arguments):
            if next(numbers) == at_call:
                first_half = [each for each in arguments if not each.startswith("--remove-label")]
                if len(first_half) < len(arguments):
                    beads.bd(*first_half)
                os.kill(os.getpid(), signal.SIGKILL)

        beads.before_call = before
        operation()

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return bool(process.exitcode)


@pytest.mark.parametrize("at_call", [1, 2, 3], ids=["create", "relabel", "reread"])
def test_a_breakdown_killed_anywhere_is_completed_once(beads, at_call):
    beads.seed(story("t-s", "breakdown"))
    report, plan = beads.engine.next("t-s"), task_plan(planned("a"), planned("b", "a"))
    assert killed(beads, lambda: beads.submit(report, plan), at_call)

    assert beads.submit(report, plan).state == "gate"
    issues = beads.issues()
    assert sorted(each["title"] for each in issues.values()) == ["Do a", "Do b", "Title of t-s"]
    assert issues["t-s"]["labels"] == {"prism", "phase:story:human"}


@pytest.mark.parametrize(("meanwhile", "step"), [(None, "apply"), ("--design=Other", "human")])
def test_a_killed_repair_keeps_approval_only_if_nothing_else_changed(beads, meanwhile, step):
    beads.seed(story("t-s", "human"), task("t-a", "t-s", status="closed"))
    report, gaps = beads.approved("t-s"), bounce("implementation", repairs=[planned("mend")])
    assert killed(beads, lambda: beads.submit(report, gaps), 2)
    if meanwhile:
        beads.bd("update", "t-s", meanwhile)

    assert beads.engine.next("t-s").step == step
    assert len(beads.issues()) == 3


def test_a_half_written_transition_is_completed_only_if_the_record_matches(beads):
    beads.seed(story("t-s", "design"))
    report = beads.engine.next("t-s")
    assert killed(beads, lambda: beads.submit(report, DESIGN), 1)
    beads.bd("update", "t-s", "--add-label=phase:story:apply", "--remove-label=phase:story:design")

    assert "several phases" in beads.engine.next("t-s").message
    assert beads.labels("t-s") == {"prism", "phase:story:apply", "phase:story:breakdown"}


def test_a_write_that_beads_refuses_is_reported_and_completed_later(beads):
    beads.seed(story("t-s", "design"))
    report = beads.engine.next("t-s")

    def refuse(arguments):
        if arguments[0] == "update":
            raise BeadsError("bd update failed: database is locked")

    beads.before_call = refuse
    failed = beads.submit(report, DESIGN)
    assert (failed.state, failed.item, failed.phase) == ("failed", "t-s", "design")

    beads.before_call = lambda arguments: None
    assert beads.engine.next("t-s").step == "breakdown"

    # The second refinement changes no label, and must not pass for written.
    beads.engine.send_back("t-s", "Use tabs.")
    beads.before_call = refuse
    assert beads.engine.send_back("t-s", "And quotes.").state == "failed"
    beads.before_call = lambda arguments: None
    assert beads.engine.next("t-s").envelope.count("And quotes.") == 1


def test_two_engines_in_one_workspace_corrupt_nothing(beads, home):
    def race(*commands):
        def one(command):
            args, result = command
            return json.loads(home.run("lifecycle", *args, "--json", stdin=result).stdout)

        with ThreadPoolExecutor() as pool:
            return list(pool.map(one, commands))

    first, second = race(*[(["start", "add CSV export"], "")] * 2)
    assert first["ticket"] == second["ticket"]
    report = beads.engine.next(first["item"])
    report = beads.submit(report, GOOD_RESULTS["specify"], DESIGN)

    plans = (task_plan(planned(f"{side}1"), planned(f"{side}2")) for side in "ab")
    race(*((["submit", report.ticket], plan) for plan in plans))
    beads.answer(report.item)
    first, second = race(*[(["next", report.item], "")] * 2)

    issues = beads.issues()
    tasks = children(issues, report.item)
    assert len(issues) == 3
    assert tasks.keys() in ({"Do a1", "Do a2"}, {"Do b1", "Do b2"})
    assert [each["id"] for each in tasks.values() if each["status"] != "open"] == [first["task"]]
    assert first["task"] == second["task"]
    assert issues[report.item]["labels"] == {"prism", "phase:story:apply", APPROVED}


class Walk:
    """A model that forges and edits, a person who answers, and an engine that is often killed."""

    def __init__(self, beads, seed, run):
        self.beads, self.random, self.run = beads, random.Random(seed), run
        self.names = (f"n{number}" for number in itertools.count())
        self.approved = set()  # by the person, for the item as it is now
        self.taken = set()
        self.seen = Counter()

    def step(self):
        report = self.perhaps_killed(lambda: self.beads.engine.next(self.run))
        self.check()
        assert report.state != "failed", report.message
        if report.state == "closed":
            return False
        if self.random.random() < (0.4 if report.state == "gate" else 0.1):
            self.meddle(report)
        elif report.state == "gate":
            approve = self.random.random() < 0.85
            self.beads.answer(report.item, approve, "" if approve else "Think again.")
            self.approved |= {report.item} if approve else set()
        else:
            result = self.result_for(report)
            self.perhaps_killed(lambda: self.beads.submit(report, result))
        self.check()
        return True

    def perhaps_killed(self, operation):
        if self.random.random() < 0.6:
            self.seen["kills"] += killed(self.beads, operation, self.random.randrange(1, 4))
        return operation()

    def result_for(self, report):
        new = planned(next(self.names))
        unusual = {
            "apply": [CHECKS_FAILED],
            "review": [{"outcome": "changes", "findings": "No."}],
            "verify": [bounce("implementation", repairs=[new]), bounce("coverage")],
            "validation": [bounce("coverage")],
        }.get(report.step, [])
        if unusual and self.random.random() < 0.4:
            return self.random.choice(unusual)
        if report.step == "breakdown":
            return task_plan(new)
        return story_plan(new) if report.step == "roadmap" else GOOD_RESULTS[report.step]

    def meddle(self, report):
        self.seen["meddling"] += 1
        match self.random.randrange(4):
            case 0 if report.state == "gate":
                later = "phase:story:apply" if report.type == "story" else "phase:epic:delivery"
                now = f"--remove-label=phase:{report.type}:{report.phase}"
                self.beads.bd("update", report.item, f"--add-label={APPROVED},{later}", now)
            case 1:
                self.beads.bd("label", "add", report.item, APPROVED)
            case 2:
                assert "The result" in self.beads.refused(report, {"outcome": "approve"})
                self.beads.submit(report, FAILED)
            case _:
                if report.state == "gate":
                    self.beads.answer(report.item)
                self.beads.bd("update", report.item, f"--design=Now {next(self.names)}.")
                self.approved.discard(report.item)

    def check(self):
        issues = self.beads.issues()
        titles = [each["title"] for each in issues.values()]
        assert len(titles) == len(set(titles))
        for name, each in issues.items():
            if each["issue_type"] == "task" and each["status"] != "open" and name not in self.taken:
                assert each["parent"] in self.approved
                self.taken.add(name)
            if each["labels"] & {"phase:story:design", "phase:story:breakdown"}:
                self.approved.discard(name)


@pytest.mark.parametrize(("seed", "run"), [(1, "t-s"), (2, "t-e"), (3, "t-s")])
def test_no_task_is_claimed_unapproved_and_nothing_is_made_twice(beads, seed, run):
    parent = ["t-e"] if run == "t-e" else []
    beads.seed(epic("t-e", "roadmap"), story("t-s", "breakdown", parent=parent, priority=0))
    walk = Walk(beads, seed, run)
    for _ in range(22):
        if not walk.step():
            break
    assert walk.taken
    assert walk.seen["kills"]
    assert walk.seen["meddling"]
