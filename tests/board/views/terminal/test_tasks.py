"""Putting a hand-kept task right on the terminal board."""

import pytest
from textual.events import Paste

from tests.support.board.editing import edit
from tests.support.board.live import Recorded, until
from tests.support.board.watcher import watch

pytestmark = pytest.mark.anyio
SHED = "## Garden\n\n### Shed\n> Context: Before the rain\n- [x] Sand\n- [ ] Prime — two coats\n"


async def test_each_change_is_undone_in_turn(home):
    home.write_progress(SHED)
    async with watch(home, size=(120, 30)) as person:
        await person.sees("Before the rain", "two coats")
        await person.press("U")
        await person.sees("Unticked: Sand", "0/2")
        await person.press("e", "s", "tab", "tab", "tab", "tab", *"Buy", "ctrl+j", "enter")
        await person.sees("Saved “Sheds”.")
        assert "- [ ] Buy\n- [ ] Sand\n" in home.progress.read_text()
        await person.press("X")
        await person.sees("Removed “Sheds”.")
        for said in ("is back on the board", "Undid the edit", "Undid the unticking"):
            await person.press("u")
            await person.sees(said)
    assert home.progress.read_text() == SHED


async def test_an_edit_that_would_overwrite_an_editors_stays_in_its_form(home):
    home.write_progress(SHED)
    async with watch(home) as person:
        await person.press("e", "s")
        edit(home, "Before the rain", "Before the snow")
        await person.press("tab", "tab", "tab", *"Soon ", "enter")
        await person.sees("changed elsewhere", "Soon Context", "Sheds")
    assert home.progress.read_text() == SHED.replace("rain", "snow")


async def test_an_idle_session_is_archived_and_brought_back(home):
    Recorded(home, "Idle").stop()
    async with watch(home) as person:
        await person.press("A")
        await person.sees("Archived “Idle”.")
        await person.press("B")
        await person.sees("stopped · ")
        await person.press("enter")
        await person.sees("Restored “Idle”.", "Waiting 1")


async def test_a_pasted_checklist_becomes_steps(home):
    async with watch(home) as person:
        await person.press("a", *"Shed", "tab", "G", "tab", "tab")
        person.app.post_message(Paste("- [x] Sand; twice\n- [ ] Prime"))
        await person.sees("Prime")
        await person.press("enter")
        await until(home.progress.exists)
    assert home.progress.read_text().endswith("### Shed\n- [x] Sand; twice\n- [ ] Prime\n")


async def test_another_machines_task_is_edited_and_the_edit_undone(home, far):
    far.home.write_progress(SHED)
    far.follow()
    async with watch(home) as person:
        await person.sees("box:Garden")
        await person.press("e", "s", "enter")
        await person.sees("Saved “Sheds”.")
        assert far.home.progress.read_text() == SHED.replace("Shed", "Sheds")
        await person.press("u")
        await person.sees("Undid the edit")
    assert far.home.progress.read_text() == SHED
