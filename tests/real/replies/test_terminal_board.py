"""The real Claude Code, answered from the terminal board."""

import asyncio

import pytest

from tests.support.board.live import until
from tests.support.board.watcher import watch
from tests.support.harness.steps import Say, Shell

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
        await person.sees("$ touch ~/denied")
        await person.press("r", *"not that one", "enter")
        await until(lambda: claude.model.received("not that one"))
        await person.sees("Which colour should it be?")
        await person.press("tab")
        await person.sees("r reply")
        await person.press("r", *"teal", "enter")
        await until(lambda: claude.model.received("teal"))
    assert not (home.path / "denied").exists()
