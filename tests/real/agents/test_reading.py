"""`show` and `diff` on what each real agent records, with git and without."""

import pytest

from agent_board.board.store.sidecars import read_sessions
from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.harness.agents.copilot import Copilot
from tests.support.harness.agents.gemini import Gemini
from tests.support.harness.agents.opencode import OpenCode1, OpenCode2
from tests.support.harness.steps import Call, Say, Shell
from tests.support.repository import Repository
from tests.support.sandbox import wait_until

LONG = "## Done\n\n" + "".join(f"- Changed part {n}.\n" for n in range(60)) + "\nDo not deploy."
UNASKED = {
    "claude": ["--permission-mode", "acceptEdits"],
    "codex": ["--sandbox", "danger-full-access"],
    "gemini": ["--yolo"],
    "copilot": ["--allow-all"],
}


def edits(agent, path):
    """Steps that write `Open` to a new file, and then change that to `Closed`."""
    if agent.name == "codex":
        parts = f"Add File: {path}\n+Open", f"Update File: {path}\n@@\n-Open\n+Closed"
        patches = (f"*** Begin Patch\n*** {part}\n*** End Patch" for part in parts)
        return [Shell(f"apply_patch <<'END'\n{patch}\nEND") for patch in patches]
    if agent.name == "copilot":
        change = {"path": path, "old_str": "Open", "new_str": "Closed"}
        return Call("create", {"path": path, "file_text": "Open\n"}), Call("edit", change)
    if agent.name == "opencode":
        where, change = {agent.path_argument: path}, {"oldString": "Open", "newString": "Closed"}
        return Call("write", {**where, "content": "Open\n"}), Call("edit", where | change)
    tool = "Write" if agent.name == "claude" else "write_file"
    return [Call(tool, {"file_path": path, "content": text}) for text in ("Open\n", "Closed\n")]


@pytest.mark.parametrize("driver", [Claude, Codex, Gemini, Copilot, OpenCode1, OpenCode2])
def test_a_long_message_and_each_edit_are_read_whole(driver, drive, home):
    agent = drive(driver)
    agent.connect()
    agent.model.play(*edits(agent, str(home.project / "sign.txt")), Say(LONG))
    agent.run("Paint the sign", *UNASKED.get(agent.name, ()))
    title = wait_until(lambda: home.board()["doneRecently"])[0]["title"]
    assert home.run("show", title).stdout.count(LONG) == 1
    changes = home.run("diff", title).stdout
    assert "sign.txt  added  +2 -1" in changes
    assert "\n-Open\n+Closed\n" in changes
    Repository(home)
    assert home.run("diff", title).stdout.endswith("added  +1 -0\n@@ -0,0 +1,1 @@\n+Closed\n")


@pytest.mark.parametrize("driver", [Codex, OpenCode2])
def test_an_overwrite_that_is_recorded_without_the_old_lines_explains_its_file(driver, drive, home):
    agent, sign = drive(driver), home.project / "sign.txt"
    Repository(home).commit({sign.name: "For sale\n"}, seconds=-60)
    agent.connect()
    agent.model.play(*edits(agent, str(sign)), Say("Done."))
    agent.run("Paint the sign", *UNASKED.get(agent.name, ()))
    title = wait_until(lambda: home.board()["doneRecently"])[0]["title"]
    assert "sign.txt  changed  +1 -1\n@@" in home.run("diff", title).stdout
    sign.write_text("Closed\nOn Sundays\n")
    assert "do not explain every line" in home.run("diff", title).stdout


def test_what_claude_codes_subagent_edits_is_the_sessions(claude, home):
    claude.connect()
    claude.model.play(*edits(claude, str(home.project / "sign.txt")), Say("Done."), when="Use red")
    call = claude.subagent_call("Use red")
    claude.model.play(Call(call.name, {**call.arguments, "run_in_background": False}), Say("Done."))
    claude.run("Paint the sign", *UNASKED["claude"])
    assert "sign.txt  added" in home.run("diff", "sign").stdout


def test_what_codexs_subagent_edits_is_the_sessions(codex, home):
    codex.connect()
    codex.model.play(*edits(codex, str(home.project / "sign.txt")), Say("Done."), when="Use red")
    waiting = Call("wait_agent", {}, "collaboration")
    codex.model.play(codex.subagent_call("Use red"), waiting, Say("Done."))
    codex.run("Paint the sign", *UNASKED["codex"])
    shown = home.call("diff", "sign").stdout
    assert "sign.txt  added" in shown
    assert shown.count("+Closed") == 1
    (session,), _ = read_sessions(home.paths)  # For the warning about two sessions in one file.
    assert session["edited"]["paths"] == [str(home.project / "sign.txt")]
