"""Real agents, read, answered and directed from the terminal board."""

import asyncio
import subprocess

import pytest

from tests.support.board.live import until
from tests.support.board.watcher import watch
from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.harness.steps import Call, Hold, Say, Shell

pytestmark = pytest.mark.anyio


async def test_real_claude_code_is_allowed_denied_and_answered(claude, home):
    claude.connect()
    claude.model.play(
        Shell("touch ~/allowed"), Shell("touch ~/denied"), Say("Which colour should it be?")
    )
    terminal = claude.tui()
    async with watch(home) as person:
        await asyncio.to_thread(terminal.send, "Make the files")
        await person.sees("Allow Bash? touch ~/allowed")
        await person.press("tab")
        await person.allow()
        await person.sees("Allow Bash? touch ~/denied")
        assert (home.path / "allowed").exists()
        await person.press("tab")
        await person.sees("│ touch ~/denied")
        await person.press("r", *"not that one", "enter")
        await until(lambda: claude.model.received("not that one"))
        await person.sees("Which colour should it be?")
        await person.press("tab")
        await person.sees("r reply")
        await person.press("r", *"teal", "enter")
        await until(lambda: claude.model.received("teal"))
    assert not (home.path / "denied").exists()


@pytest.fixture(params=[Claude, Codex])
def agent(request, drive):
    return drive(request.param)


def overwriting(agent, file, old, new):
    if agent.name == "claude":
        path = {"file_path": str(file)}
        return Call("Read", path), Call("Write", {**path, "content": f"{new}\n"})
    patch = f"*** Begin Patch\n*** Update File: {file}\n@@\n-{old}\n+{new}\n*** End Patch"
    return (Shell(f"apply_patch <<'END'\n{patch}\nEND"),)


async def go_to_card(person, text):
    """From its session's screen, once it can be answered."""

    def is_open():
        cards = person.board.state["needs"]
        return len(cards) == 1 and text in cards[0]["text"] and cards[0]["reply"]["open"]

    await until(is_open)
    await person.sees("Tab answer")
    await person.press("tab")


async def test_a_session_is_read_decided_and_directed_without_its_terminal(begin, agent, home):
    file, old, new = home.project / "cart.py", "LIMIT = 10", "LIMIT = 25"
    file.write_text(f"{old}\n")
    git = ["git", "-c", "user.name=T", "-c", "user.email=t@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *arguments], cwd=home.project, env=home.env, check=True)
    if agent.name == "codex":  # So that it asks before an edit.
        config = agent.folder / "config.toml"
        config.write_text(config.read_text().replace('"workspace-write"', '"read-only"'))
    report = "".join(f"- Checked part {n}\n" for n in range(60))
    runaway = Hold(Shell("ls"))
    await asyncio.to_thread(
        begin,
        Say(f"## Report\n\n{report}\n**3 tests still fail, do not deploy.**"),
        *overwriting(agent, file, old, new),
        *[Shell("git tag -f v1", True)] * 2,
        Say("The limit is raised."),
        runaway,
    )
    async with watch(home) as person:
        await person.sees("ready to review")
        await person.press("N")
        await person.sees("Esc back", "• Checked part 0")
        assert person.unread()
        await person.press("G")
        await person.sees("3 tests still fail, do not deploy.")
        await until(lambda: not person.unread())

        await person.instruct("Raise the limit")
        await go_to_card(person, "cart.py")
        await person.sees(f"- {old}", f"+ {new}")
        await person.allow()
        await go_to_card(person, "git tag")
        await person.sees("3  Allow for this session")
        await until(person.app.view.has_read_whole)
        await person.press("G", "3")
        await person.sees("The limit is raised.")  # So its repeat was not asked about.
        assert (home.project / ".git/refs/tags/v1").exists()
        assert agent.model.received("Raise the limit")
        assert file.read_text() == f"{new}\n"

        await person.instruct("Rewrite everything")
        await asyncio.to_thread(runaway.wait)
        await person.sees("S stop")
        await person.press("S")
        await person.sees("Stop this turn?")
        await person.press("enter")
        if agent.name == "claude":
            await person.sees("stops at its next tool call")
            runaway.release()
        await person.sees("The turn was interrupted.")

        await person.press("D")
        await person.sees("cart.py  +1 -1", f"1 - {old}", f"1 + {new}")
