"""Putting a hand-kept task right on the page, in Chromium."""

from playwright.sync_api import expect

from tests.support.board.editing import edit
from tests.support.board.live import Recorded
from tests.support.page.looking import button, row

SHED = "## Garden\n\n### Shed\n> Context: Before the rain\n- [ ] Sand\n- [ ] Prime — two coats\n"


def test_t_on_a_steps_box_ticks_and_unticks_only_that_step(home, page):
    home.write_progress(SHED)
    task = row(page, "Shed")
    task.get_by_text("Shed").click()
    expect(task.locator(".details")).to_contain_text("Before the rain")
    expect(task.locator(".steps")).to_contain_text("Prime — two coats")
    button(task, "Tick: Prime").press("t")
    expect(button(task, "Untick: Prime")).to_be_focused()
    expect(task).to_contain_text("1/2")
    page.keyboard.press("t")
    expect(page.locator("#toast")).to_contain_text("Unticked: Prime")
    assert home.progress.read_text() == SHED
    page.keyboard.press("u")
    expect(task).to_contain_text("1/2")


def test_an_edit_outlives_a_reload_and_overwrites_nothing_that_an_editor_wrote(home, page):
    home.write_progress(SHED)
    form = page.get_by_role("dialog")
    row(page, "Shed").locator(".summary").press("e")
    expect(form.get_by_label("Steps")).to_have_value("- [ ] Sand\n- [ ] Prime — two coats")
    form.get_by_label("Title").fill("Hut")
    form.get_by_label("Notes").fill("Mine")
    edit(home, "rain", "snow")
    page.reload()
    row(page, "Shed").locator(".summary").press("e")
    button(form, "Save").click()
    expect(form.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(form.get_by_label("Notes")).to_have_value("Mine")
    form.get_by_label("Notes").fill("Context: Before the rain")
    button(form, "Save").click()
    expect(row(page, "Hut")).to_be_visible()
    assert home.progress.read_text() == SHED.replace("Shed", "Hut").replace("rain", "snow")
    button(page, "Undo").click()
    expect(row(page, "Shed")).to_be_visible()


def test_a_removed_task_and_an_archived_idle_session_are_restored_from_the_archive(home, page):
    home.write_progress(SHED)
    Recorded(home, "Idle").stop()
    for title, key in (("Shed", "X"), ("Idle", "A")):
        row(page, title, "waiting").locator(".summary").press(key)
        expect(row(page, title)).to_be_hidden()
    button(page, "Show the archive").click()
    archive = page.get_by_role("region", name="Archived and removed")
    for title, state in (("Shed", "removed"), ("Idle", "stopped")):
        task = archive.get_by_role("listitem").filter(has_text=title)
        expect(task).to_contain_text(state)
        button(task, "Restore").click()
        expect(row(page, title, "waiting")).to_be_visible()
        expect(task).to_be_hidden()


def test_an_overdue_task_is_shown_before_thirty_idle_sessions(home, page):
    for number in range(31):
        Recorded(home, f"Idle {number}").stop()
    home.call("add", "Taxes", "--project", "zoo", "--due", "2020-01-01")
    expect(page.locator("#waiting .title").first).to_have_text("Taxes")
