"""The tasks, the filters, the history and the page as a whole, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.drive import Session
from tests.support.page.looking import button, expect_copied, row
from tests.support.page.serving import call, shake_hands

HOSTILE = "<img src=x onerror=alert(1)><b>{n}</b>"


def many_tasks(count):
    return "## big\n" + "".join(f"### Task {n:04}\n- [ ] step\n" for n in range(count))


def test_a_session_moves_from_shelf_to_shelf_as_it_happens(home, page):
    (home.project / ".git").mkdir()
    (home.project / ".git/HEAD").write_text("ref: refs/heads/fix-login\n")
    session = Session(home).prompt("Users cannot sign in")
    session.report("Mend the login", "- [x] Reproduce", "- [~] Patch", "- [ ] Test")
    for shown in ("fix-login", "1/3", "Patch", "Users cannot sign in", "claude"):
        expect(row(page, "Mend the login", "working")).to_contain_text(shown)
    session.stop("The patch is half done.")
    expect(row(page, "Mend the login", "waiting")).to_contain_text("The patch is half done.")
    session.end()
    expect(row(page, "Mend the login", "stopped")).to_be_visible()
    expect(page.locator(".row")).to_have_count(1)


def test_a_finished_turn_is_ready_to_review_until_it_is_opened(home, page):
    Session(home).prompt("Mend the login").stop("All fixed.")
    task = row(page, "Mend the login")
    expect(task).to_contain_text("ready to review")
    task.get_by_text("Mend the login").first.click()
    expect(task).not_to_contain_text("ready to review")
    page.keyboard.press("Escape")
    page.keyboard.press("o")
    button(task, "Mark unread").click()
    expect(task).to_contain_text("ready to review")
    button(task, "Copy resume command").click()
    expect_copied(page, f"cd {home.project} && claude --resume session-one")


def test_a_task_is_added_ticked_and_archived(home, page):
    button(page, "Add a task").click()
    form = page.get_by_role("dialog")
    form.get_by_label("Title").fill("Move house")
    form.get_by_label("Project").fill("life")
    form.get_by_label("Due").fill("2020-03-01")
    form.get_by_label("Steps").fill("Pack\n\nCarry\n")
    button(form, "Add").click()
    task = row(page, "Move house")
    expect(task).to_contain_text("overdue since 2020-03-01")
    task.get_by_text("Move house").click()
    button(task, "Tick: Carry").click()
    expect(task).to_contain_text("1/2")
    assert "- [ ] Pack\n- [x] Carry" in home.progress.read_text()
    button(task, "Tick: Move house").click()
    button(row(page, "Move house", "done"), "Archive").click()
    expect(task).to_be_hidden()
    assert "Move house" not in home.progress.read_text()
    expect(page.locator("#history li")).to_contain_text("Move house")


def test_a_refused_task_stays_in_its_form(page):
    button(page, "Add a task").click()
    page.get_by_label("Title").fill("Move house")
    page.get_by_label("Steps").fill("x" * 2001)
    button(page, "Add").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("2000 characters")
    expect(page.get_by_label("Title")).to_have_value("Move house")


def test_the_keyboard_does_it_all_and_the_selection_follows_its_task(home, page):
    page.keyboard.type("aWater the plants\n")
    expect(row(page, "Water the plants", "waiting")).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.keyboard.type("jt")
    expect(row(page, "Water the plants", "done")).to_be_visible()
    page.keyboard.press("A")
    expect(page.locator(".row")).to_have_count(0)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Select the next card")
    page.keyboard.press("Escape")
    page.keyboard.type("/jk")
    expect(page.get_by_label("Search")).to_have_value("jk")


def test_rows_keep_their_order_while_their_sessions_work(home, page):
    first = Session(home, session_id="a").prompt("Alpha work")
    Session(home, session_id="b").prompt("Beta work")
    expect(page.locator(".title")).to_have_text(["Beta work", "Alpha work"])
    first.prompt("And one more thing")
    expect(row(page, "Alpha work")).to_contain_text("And one more thing")
    expect(page.locator(".title")).to_have_text(["Beta work", "Alpha work"])


def test_search_and_filters_narrow_the_board(home, page):
    home.run("add", "Renew the lease", "Call the LANDLORD", "--project", "life")
    Session(home).prompt("Mend the login").stop("All fixed.")
    Session(home, "codex", "two").prompt("Speed up the build")
    titles = page.locator(".title")
    page.get_by_label("Search").fill("landlord lease")
    expect(titles).to_have_text(["Renew the lease"])
    page.keyboard.press("Escape")
    page.get_by_role("search").get_by_label("Project").select_option("project")
    expect(titles).to_have_text(["Speed up the build", "Mend the login"])
    button(page, "1 to review").click()
    expect(titles).to_have_text(["Mend the login"])
    page.get_by_label("Agent").select_option("codex")
    expect(page.get_by_text("No task on the board matches.")).to_be_visible()


def test_a_page_for_one_project_says_so_and_adds_to_it(home, serve, visit):
    home.run("add", "Renew the lease", "--project", "life")
    page = visit(serve("--serve", "--port", 0, "--project", "shop").link)
    expect(page.get_by_text("Nothing on the board belongs to shop.")).to_be_visible()
    page.keyboard.type("aOrder stock\n")
    expect(page.locator(".title")).to_have_text(["Order stock"])


def test_a_large_board_is_sent_and_drawn_in_part_and_searched_in_whole(home, server, page):
    home.write_progress(many_tasks(2000))
    expect(page.locator("#waiting h2")).to_have_text("Waiting 2000")
    expect(page.locator(".row")).to_have_count(30)
    with server.dial() as connection:
        shake_hands(connection, server.key)
        assert len(json.dumps(call(connection, "look", view={}))) < 30_000
    button(page, "and 1970 more").click()
    expect(page.locator(".row")).to_have_count(80)
    page.get_by_label("Search").fill("1999")
    expect(page.locator(".title")).to_have_text(["Task 1999"])


def test_the_history_has_a_bar_a_day_and_lists_the_day_that_is_picked(demo, visit):
    page = visit(demo.link)
    days = page.locator(".chart").get_by_role("radio")
    expect(days).to_have_count(14)
    page.get_by_label("Period").select_option("7")
    expect(days).to_have_count(7)
    page.locator(".chart label:not(.none)").first.click()
    expect(page.locator("#history li")).to_have_text(re.compile("Page the orders endpoint"))


def test_agents_words_stay_text_everywhere(home, page):
    home.run("add", HOSTILE, HOSTILE + "1", "--project", HOSTILE)
    home.run("add", HOSTILE + "2", "--project", HOSTILE)
    home.run("tick", HOSTILE + "2")
    home.run("ask", HOSTILE, HOSTILE, "--note", HOSTILE, "--agent", HOSTILE)
    Session(home, session_id="a").prompt(f"Explain {HOSTILE}").ask(HOSTILE)
    expect(page.locator("pre")).to_contain_text(HOSTILE)
    for place in (".title", ".project h3", ".note", ".choice", "#history li"):
        expect(page.locator(place).filter(has_text=HOSTILE).first).to_be_visible()
    expect(page.locator("main img")).to_have_count(0)
    # Even a slip in our own scripts could not turn text into markup.
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<p>'")


def test_an_unreadable_board_is_never_shown_as_a_calm_one(home, page):
    home.write_progress(b"\xff\xfe")
    expect(page.locator("#notices")).to_contain_text("is not UTF-8")
    expect(page).to_have_title("⚠ agent-board")
    expect(page.get_by_text("Nothing needs you.")).to_be_hidden()
    expect(page.get_by_text("The board is empty.")).to_be_hidden()


@pytest.mark.parametrize(("lang", "heading"), [("zh-TW", "歷史紀錄"), ("zh-CN", "历史记录")])
def test_the_page_speaks_the_chosen_language_and_fits_a_phone(home, serve, visit, lang, heading):
    home.run("ask", "長" * 500, "選" * 200, "x" * 200, "--project", "專" * 100)
    home.run("add", "y" * 500, "步" * 500, "另一步", "--project", "p" * 100)
    page = visit(serve("--serve", "--port", 0, "--lang", lang).link)
    page.set_viewport_size({"width": 340, "height": 700})
    page.locator(".summary").click()
    expect(page.locator("html")).to_have_attribute("lang", lang)
    expect(page.get_by_role("heading", name=heading)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_theme_follows_the_system_until_it_is_switched(page):
    light, dark = "rgb(245, 245, 242)", "rgb(18, 20, 23)"
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    button(page, "Light or dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_every_control_has_a_name(demo, visit):
    page = visit(demo.link)
    expect(page.get_by_role("radio")).to_have_count(2 * 14)
    outline = page.locator("body").aria_snapshot()
    controls = re.findall(r"- '?(?:button|textbox|searchbox|combobox|radio)\b(.?.?)", outline)
    assert len(controls) > 40
    assert set(controls) == {' "'}
