"""The command line's output, and the context that hooks add."""

import json
from pathlib import Path

from agent_board import templates
from agent_board.board.store.items import read_items
from agent_board.board.store.sidecars import new_session
from agent_board.hooks.lifecycle_context import on_prompt, on_resume
from tests.support.board.live import write_settings
from tests.support.lifecycle.workspace import DESIGN, REQUIREMENTS, epic, planned, story, task_plan

HEADING = "### Acceptance criteria"

NOISY = f"{HEADING}\n- {HEADING}\nACCEPTANCE_CRITERIA:\n- It works."


def test_40_only_a_request_or_an_explicit_ask_shows_the_acceptance_section(beads, home):
    beads.seed(epic("t-e", "frame", title=HEADING))
    files = {path.name for path in home.project.iterdir()}

    def said(report):
        return [*report.progress, report.headline(), report.next_action]

    failure = {"outcome": "failed", "reason": NOISY}
    batch = beads.submit(beads.engine.batch(), failure)
    first = beads.engine.start("add export")
    failed = beads.submit(first, failure)
    note = beads.posted()[first.item]["note"]
    asked = beads.submit(first, {"outcome": "needs_input", "questions": [NOISY]})
    design = beads.submit(
        beads.engine.next(first.item, "Yes"), REQUIREMENTS | {"acceptance": NOISY}
    )
    gate = beads.submit(design, DESIGN | {"design": NOISY}, task_plan(planned("a", title=HEADING)))
    error = home.run("lifecycle", "next", HEADING, check=False).stderr
    status = (
        home.run("lifecycle", "status").stdout + home.run("lifecycle", "status", "--json").stdout
    )

    normal = [
        batch.as_text(),
        failed.as_text(),
        asked.as_text(),
        note,
        error,
        status,
        *said(design),
    ]
    assert all(normal)
    assert not any(HEADING in text for text in normal)
    assert "ACCEPTANCE_CRITERIA:" in failed.message
    assert gate.as_text().count(HEADING) == 1
    explicit = home.run("lifecycle", "status", first.item, "--acceptance").stdout
    assert explicit.endswith(f"{HEADING}\n\n{NOISY}\n")

    assert beads.issues()[first.item]["acceptance_criteria"] == NOISY
    assert {call[0] for call in beads.calls} <= {
        "version",
        "where",
        "prime",
        "list",
        "create",
        "update",
    }
    assert {path.name for path in home.project.iterdir()} == files


def test_a_story_can_be_planned_with_the_commands_alone(beads, home):
    def lifecycle(*args, **options):
        return json.loads(home.run("lifecycle", *args, "--json", **options).stdout)

    report = lifecycle("start", "-", "--title", "Export", stdin="\ufeffadd export\r\nas CSV\r\n")
    assert "ORIGINAL_REQUEST:\nadd export\nas CSV\nBEADS_CONTEXT:" in report["envelope"]
    refused = lifecycle("submit", report["ticket"], stdin={"outcome": "ready"}, check=False)
    assert (refused["state"], refused["item"], refused["phase"]) == (
        "refused",
        report["item"],
        "specify",
    )
    assert "requirements: Field required" in refused["message"]

    saved = "\ufeff" + json.dumps(REQUIREMENTS, indent=1).replace("\n", "\r\n")
    saved += "\nTo check it:\n```sh\nmake test\n```"
    report = lifecycle("submit", refused["ticket"], stdin=saved)
    assert f"submit {report['ticket']}" in home.run("lifecycle", "next").stdout
    [status] = lifecycle("status")["items"]
    assert (status["title"], status["phase"]) == ("Export", "design")
    assert status["steps"][:2] == [["done", "Specify"], ["doing", "Design"]]


def test_status_changes_nothing_even_where_next_would(beads):
    beads.seed(story("t-a", None), story("t-b", "design", "phase:story:apply"))
    assert [status.state for status in beads.engine.status()] == ["work", "failed"]
    assert not beads.writes()
    assert not beads.posted()


def session_in(home, session_id):
    return new_session("codex", session_id, 0) | {"cwd": str(home.project)}


def test_hooks_bring_the_state_and_the_phase_prompt_without_bd(beads, home, monkeypatch):
    beads.seed(story("t-s", "breakdown", design="d" * 20_000))
    beads.engine.next("t-s")
    home.call("setup", "codex", "callee")
    monkeypatch.setenv("PATH", "")
    driver, other = session_in(home, "s1"), session_in(home, "s2")

    names = (
        "$prism-callee:lifecycle",
        "/prism-callee:lifecycle",
        "/prism-callee-lifecycle",
        "/agent-board-lifecycle",
    )
    contexts = [on_prompt(home.paths, other, f"{name} continue") for name in names]
    for context in [*contexts, on_resume(home.paths, driver)]:
        assert len(context) < 8000
        assert 'Story t-s "Title of t-s", phase breakdown' in context
        assert context.endswith(templates.read_template("lifecycle/ground-rules.md").strip())
    assert all("Callee's subagents do the phases" in each for each in contexts[:3])

    assert on_resume(home.paths, other) == ""
    assert on_prompt(home.paths, driver, "tell me about $agent-board-lifecycle") == ""
    assert on_prompt(home.paths, driver, "/prism-callee-lifecycles") == ""

    write_settings(home, "lifecycle = false")
    assert on_prompt(home.paths, driver, "/agent-board-lifecycle") == ""
    assert on_resume(home.paths, driver) == ""


def test_a_damaged_posting_costs_only_itself(beads, home):
    beads.seed(story("t-s", "design"))
    beads.engine.next("t-s")
    folder = Path(home.paths.data, "lifecycle/items")
    (folder / "cut.json").write_text('{"version": 1, "id"')
    (folder / "thin.json").write_text('{"version": 1}')

    items, unreadable = read_items(home.paths)
    assert ([item["id"] for item in items], unreadable) == (["t-s"], ["cut.json", "thin.json"])
