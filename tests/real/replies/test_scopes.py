"""Diffs and the wider ways to allow, against what Claude Code and Codex then do."""

import json
import re
from pathlib import Path

from tests.support.harness.steps import Call, Hold, Say, Shell

SESSION, ALWAYS = ("--scope", "session"), ("--scope", "always")


def test_claude_repeats_what_was_allowed_for_the_session_or_always(claude, home, person):
    notes, rules = home.project / "notes.txt", home.project / ".claude/settings.local.json"
    notes.write_bytes(b"one\r\ntwo\r\nthree\r\n")
    path, done = {"file_path": str(notes)}, Hold(Say("Done."))
    claude.connect()
    claude.model.play(
        *(Shell("git tag v1"), Shell("git tag v2"), Shell("git init"), Shell("git init")),
        Call("Read", path),
        Call("Edit", {**path, "old_string": "two", "new_string": ""}),
        Call("Write", {"file_path": str(home.project / "other.txt"), "content": "new"}),
        done,
    )
    claude.tui().send("Build the shop")

    card = person.card("git tag v1")
    assert "Rule: Bash(git tag *)" in person.read_whole(card, *SESSION)[0]
    assert "(Allow for this session)" in person.allow(card, *SESSION)

    card = person.card("git init")
    assert not rules.exists()
    shown = person.read_whole(card, *ALWAYS)[0]
    assert "in .claude/settings.local.json" in shown
    person.allow(card, *ALWAYS)

    card = person.card("notes.txt")
    assert json.loads(rules.read_text())["permissions"]["allow"] == re.findall("Rule: (.*)", shown)
    shown = person.read_whole(card, *SESSION)[0]
    assert "Change notes.txt\n  @@ -1,3 +1,2 @@\n   one\n  -two\n   three\n" in shown
    assert "Allow all edits for this session" in shown
    person.allow(card, *SESSION)
    done.wait()
    assert notes.read_bytes() == b"one\r\nthree\r\n"
    assert (home.project / "other.txt").exists()


def test_a_plan_offers_the_modes_that_claude_is_known_to_have(claude, home, person):
    """Auto mode is its default, so the first prompt is in that."""
    claude.connect()
    claude.tui_arguments = list
    planning, done = Hold(Call("ExitPlanMode")), Hold(Say("Done."))
    claude.model.play(Call("EnterPlanMode"), planning, done)
    terminal = claude.tui()
    terminal.send("Plan the shop")
    planning.wait()
    plan = Path(re.search(r"/[\w/.-]*/plans/[\w-]*\.md", str(claude.model.requests[-1].body))[0])
    plan.parent.mkdir(exist_ok=True)
    plan.write_text("# Shop\n1. Add a basket\n")
    planning.release()

    card = person.card("Approve the plan?")
    terminal.wait_for("Yes, and use auto mode")
    shown = person.answer(card)
    assert "Plan:\n  # Shop\n  1. Add a basket\n" in shown
    assert re.findall(r"--scope (\w+)", shown) == ["edits", "auto"]
    person.allow(card, "--scope", "edits")
    done.wait()
    terminal.wait_for("accept edits on")


def test_codex_repeats_what_was_allowed_for_the_session_or_always(codex, home, person):
    (elsewhere := home.path / "elsewhere").mkdir()
    (elsewhere / "notes.txt").write_text("one\ntwo\n")
    (home.project / "notes.txt").write_text("not this\ntwo\n")

    def patch(old, new):
        lines = f"*** Begin Patch\n*** Update File: notes.txt\n@@\n-{old}\n+{new}\n*** End Patch"
        command = f"apply_patch <<'END'\n{lines}\nEND"
        return Call("exec_command", {"cmd": command, "workdir": str(elsewhere)})

    done = Hold(Say("Done."))
    codex.daemon = True
    codex.connect()
    codex.model.play(
        *(Shell("touch again", True), Shell("touch again", True)),
        *(Shell("mkdir ../made", True), Shell("mkdir ../made ../too", True)),
        *(patch("two", "2"), patch("one", "1"), done),
    )
    codex.tui().send("Build the shop")
    person.allow(person.card("touch again"), *SESSION)

    card = person.card("mkdir")
    shown = person.read_whole(card, *ALWAYS)[0]
    rules = Path(re.search("all your projects, in (.*)", shown)[1])
    assert not rules.exists()
    assert person.allow(card, *ALWAYS) == "Delivered. (Always allow)"

    card = person.card("notes.txt")
    assert rules.read_text().splitlines() == re.findall("Rule: (.*)", shown)
    assert (home.path / "too").exists()
    diff = f"Change {elsewhere}/notes.txt\n  @@ -1,2 +1,2 @@\n   one\n  -two\n  +2\n"
    assert diff in person.read_whole(card)[0]
    person.allow(card, *SESSION)
    done.wait()
    assert (elsewhere / "notes.txt").read_text() == "1\n2\n"
