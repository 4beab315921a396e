"""Stories that do not go to plan: failures, second thoughts, `bd close` and second sessions."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from agent_board.board.store.items import send_back
from agent_board.lifecycle.posting import Driver
from agent_board.lifecycle.rules.approval import fingerprint
from agent_board.lifecycle.rules.positions import RefusalError
from tests.support.lifecycle.workspace import (
    DESIGN,
    FAILED,
    IMPLEMENTED,
    PASS,
    REVIEWER,
    context_of,
    epic,
    planned,
    story,
    task,
    task_plan,
)
from tests.support.sandbox import CHECKOUT

# What release 0.1.0 left in Beads and in its data folder.
RELEASED = CHECKOUT / "tests/data/released/lifecycle-0.1.0"


def test_a_failure_is_kept_guided_and_then_planned_away(beads, home):
    def lifecycle(*args, **options):
        return json.loads(home.run("lifecycle", *args, "--json", check=False, **options).stdout)

    beads.seed(story("t-s", "human"), task("t-a", "t-s"), task("t-b", "t-s", after=["t-a"]))
    reason = "Apply of Task t-a failed: The disk is full."
    assert beads.submit(beads.approved("t-s"), FAILED).message == reason
    assert beads.issues()["t-s"]["metadata"]["prism_failure"] == reason
    [status] = lifecycle("status")["items"]
    assert (status["state"], status["message"], status["failure"]) == ("failed", reason, reason)

    beads.answer("t-s", approve=False, reason="Use /var.")
    retry = beads.engine.next("t-s", reply="And hurry.")
    context = context_of(retry.envelope)
    assert (context["item"]["failure"], context["task"]["guidance"]) == (
        reason,
        "Use /var.\n\nAnd hurry.",
    )

    relayed = lifecycle("refine", "t-s", "anything", env={"CLAUDECODE": "1"})
    assert "Only the person can send it back" in relayed["message"]
    assert lifecycle("refine", "t-s", "The acceptance is wrong.")["state"] == "answered"
    assert beads.labels("t-s") == {"prism", "phase:story:design"}

    design = beads.submit(retry, IMPLEMENTED)
    told = context_of(design.envelope)["item"]
    assert (design.step, told["failure"]) == ("design", reason)
    assert told["feedback"].endswith("The acceptance is wrong.")
    revised = DESIGN | {"requirements": "R1 Stream. No PDF.", "acceptance": "- It streams."}
    plan = task_plan({"key": "a", "id": "t-a"}, planned("c")) | {"drop": ["t-b"]}
    request = beads.submit(design, revised, plan).approval_request
    for text in ("Removed: t-s is accepted.", "No PDF.", "Title of t-b (dropped", "**New:**"):
        assert text in request

    beads.answer("t-s")
    again = beads.engine.next("t-s")
    assert (again.step, again.task) == ("apply", "t-a")
    assert not any(text in again.envelope for text in ("disk is full", "hurry", "is wrong"))


def test_later_words_stay_out_of_approved_work_and_a_withdrawal_stops_it(beads):
    beads.seed(story("t-s", "human"), task("t-a", "t-s"))
    work, words = beads.approved("t-s"), "add a purge command, same style as t-s"
    cited = beads.engine.start(words, reply="and a flag")
    assert (cited.ticket, cited.envelope) == (work.ticket, work.envelope)
    assert [line.split('"')[:2] for line in cited.progress] == [
        ["Not used: ", words],
        ["Not used: ", "and a flag"],
    ]
    for objection in ("withdraw t-s", "don't continue t-s", "refine t-s use tabs"):
        with pytest.raises(RefusalError, match="Only the person can send it back"):
            beads.engine.start(objection)
    new = beads.engine.start(words, "story")
    assert (new.step, new.title) == ("specify", words)

    send_back(beads.home.paths, beads.posted()["t-s"]["key"], "")
    assert beads.submit(work, IMPLEMENTED).state == "gate"
    assert beads.labels("t-s") == {"prism", "phase:story:human"}

    # Withdrawn before the engine saw it, and then given again.
    beads.answer("t-s")
    assert beads.engine.send_back("t-s").message == "It is no longer approved."
    beads.answer("t-s")
    send_back(beads.home.paths, beads.posted()["t-s"]["key"], "")
    beads.answer("t-s")
    assert beads.engine.next("t-s").step == "apply"

    # Closing and reopening it does not shake a withdrawal off.
    send_back(beads.home.paths, beads.posted()["t-s"]["key"], "")
    for command in ("close", "reopen"):
        beads.bd(command, "t-s")
        beads.engine.next(new.item)
    gate = beads.engine.next("t-s")
    assert gate.state == "gate"

    # Approved on the board, and then sent back by telling the agent.
    beads.answer("t-s")
    assert beads.submit(gate, {"outcome": "refine", "reason": "Use tabs."}).step == "design"


def test_following_prisms_own_steps_with_bd_finishes_nothing(beads):
    beads.seed(story("t-s", "breakdown"), task("t-a", "t-s", priority=0))
    beads.submit(beads.engine.next("t-s"), task_plan(planned("b")))
    work = beads.approved("t-s")
    tasks = [each["id"] for each in context_of(work.envelope)["children"]]
    beads.bd("update", *tasks, f"--assignee={REVIEWER}")
    beads.bd("update", "t-s", "--add-label=phase:story:verify", "--remove-label=phase:story:apply")
    beads.bd("close", *tasks, "t-s")

    [status] = beads.engine.status("t-s")
    assert "without passing Verify" in status.message
    assert [state for state, text in status.steps if text.startswith("Task")] == ["todo"] * 2
    assert beads.engine.send_back("t-s").message == "It is no longer approved."
    again = beads.approved("t-s")
    assert (again.step, again.task) == ("apply", "t-a")


def test_an_epic_that_is_sent_back_leaves_no_story_working(beads):
    beads.seed(epic("t-e", "approval"), story("t-e.1", "specify", parent="t-e"))
    assert beads.approved("t-e").item == "t-e.1"
    send_back(beads.home.paths, beads.posted()["t-e"]["key"], "Use a queue.")
    assert beads.engine.status("t-e")[0].message == "The person has sent it back."
    assert beads.engine.next("t-e").step == "architecture"
    assert beads.posted()["t-e.1"]["state"] == "paused"


def test_bd_close_skips_no_review_and_finishes_nothing(beads, home):
    beads.seed(
        *(story(name, "human") for name in ("t-s", "t-unapproved")),
        *(task("t-a", "t-s"), task("t-c", "t-unapproved")),
    )
    beads.engine.next("t-unapproved")
    review = beads.submit(beads.approved("t-s"), IMPLEMENTED)
    assert all(text in review.instructions for text in ("interactions.jsonl", "uncommitted"))
    beads.bd("close", "t-a", "t-s", "t-unapproved", "--reason=Completed")
    assert "without passing Verify" in beads.engine.next("t-unapproved").message
    assert not home.board()["doneRecently"]
    assert "7/7" not in home.call().stdout

    assert beads.engine.next("t-s").ticket == review.ticket
    verify = beads.submit(review, PASS)
    beads.bd("close", "t-a", "t-s")
    assert beads.submit(verify, PASS).message == "It is closed."
    assert [row["title"] for row in home.board()["doneRecently"]] == ["Title of t-s"]


def test_a_second_session_is_told_who_holds_the_task_and_takes_it_only_on_request(beads, home):
    beads.seed(story("t-s", "human"), task("t-a", "t-s"))
    other = home.path / "other"
    for command in ("commit -q --allow-empty -m first", f"worktree add -q {other}"):
        git = ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.org"]
        subprocess.run([*git, *command.split()], cwd=home.project, env=home.env, check=True)
    work, second = beads.approved("t-s"), beads.new_engine(Driver("claude", "s2"), other)

    told = second.start("continue")
    assert (told.state, told.ticket, told.envelope) == ("blocked", "", "")
    assert told.message == f"Task t-a is held by codex session s1, in {home.project.resolve()}."
    assert (beads.posted()["t-s"]["session"], beads.posted()["t-s"]["state"]) == ("s1", "active")

    assert second.next("t-s", take_over=True).step == "apply"
    late = beads.submit(work, IMPLEMENTED)
    assert late.message == f"Task t-a is held by claude session s2, in {other.resolve()}."
    assert second.status("t-s")[0].message.startswith("Implement")

    # An approval that the first session takes up must not bring its card back.
    beads.engine.send_back("t-s")
    assert beads.approved("t-s").message == late.message
    assert (beads.posted()["t-s"]["state"], beads.posted()["t-s"]["note"]) == (
        "failed",
        late.message,
    )


def test_what_the_first_release_left_at_a_gate_or_approved_carries_on(beads, home):
    beads.bd("import", RELEASED / "issues.jsonl")
    # Its files are named after the path of the Beads folder.
    database, folder = beads.engine.beads.location.path, Path(home.paths.data, "lifecycle")
    shutil.copytree(RELEASED / "lifecycle", folder)
    [memory] = folder.glob("workspaces/*")
    memory.rename(memory.with_stem(fingerprint(database)[:24]))
    for path in list(folder.glob("items/*")):
        item = json.loads(path.read_text())
        key = fingerprint(database, item["id"])[:24]
        path.write_text(json.dumps(item | {"key": key, "database": database}))
        for each in list(folder.glob(f"*/{path.name}")):
            each.rename(each.with_stem(key))
    ids = {item["title"]: name for name, item in beads.posted().items()}
    assert {name for name, each in ids.items() if not beads.posted()[each]["approved"]} == {
        "at its gate",
        "Do g",
    }

    beads.answer(ids["at its gate"])
    assert beads.engine.next(ids["at its gate"]).step == "apply"
    assert beads.engine.next(ids["answered"]).step == "apply"
    assert beads.engine.next(ids["an approved Epic"]).item == ids["Do g"]
    review = beads.engine.next(ids["in review"])
    assert (review.step, "purge" in review.envelope) == ("review", False)
    assert beads.submit(review, PASS).message.endswith("Do f")
