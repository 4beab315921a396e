"""A session's pane in Chromium."""

import pytest
from playwright.sync_api import expect

from agent_board.hooks.recording.recorder import record
from tests.support.board.attended import Attended
from tests.support.drive import Session
from tests.support.page.looking import button, card, expect_copied, outcome, pane, row
from tests.support.page.talking import LONG_RESULT, commit_files, take_turn

PHONE = {"width": 390, "height": 620}


def open_session(page, title):
    row(page, title).get_by_role("link").click()
    return pane(page)


def test_a_result_is_read_only_once_its_end_has_been_shown_and_its_row_stays(home, page):
    take_turn(Session(home, session_id="long"), "Mend the login", LONG_RESULT)
    take_turn(Session(home, session_id="short"), "Write the manual", "It is written.")
    button(page, "2 to review").click()
    shown, task = open_session(page, "Mend the login"), row(page, "Mend the login")
    expect(shown.get_by_role("heading", name="Summary")).to_be_in_viewport()
    expect(button(shown, "Next unread")).to_be_visible()

    page.keyboard.press("N")
    expect(shown).to_contain_text("It is written.")
    expect(button(page, "1 to review")).to_be_visible()
    expect(row(page, "Write the manual")).not_to_contain_text("ready to review")
    expect(task).to_contain_text("ready to review")

    page.keyboard.press("N")
    expect(shown).to_contain_text("do not deploy")
    page.keyboard.press("End")
    expect(task).not_to_contain_text("ready to review")
    button(shown, "Mark unread").click()
    expect(button(shown, "Mark read")).to_be_visible()
    expect(task).to_contain_text("ready to review")


def test_a_reload_back_and_a_second_tab_find_the_session(home, server, page, visit):
    take_turn(Session(home), "Mend the login", "All fixed.")
    page.keyboard.type("/login\n")
    expect(row(page, "Mend the login").get_by_role("link")).to_be_focused()
    page.keyboard.press("Enter")
    expect(pane(page)).to_contain_text("All fixed.")
    assert page.url == f"{server.address}#session=claude.session-one"
    expect(pane(visit(page.url))).to_contain_text("All fixed.")
    page.reload()
    expect(pane(page)).to_contain_text("All fixed.")
    expect(page.get_by_label("Search")).to_have_value("login")
    page.go_back()
    expect(pane(page)).to_be_hidden()
    page.goto(f"{server.address}#session=nobody")
    expect(pane(page).get_by_role("alert")).to_contain_text("session")


def test_earlier_turns_are_a_key_away_and_a_new_one_moves_nothing(home, page):
    session = Session(home)
    take_turn(session, "Mend the login", "The cookie was wrong.")
    take_turn(session, "Now all the rest", LONG_RESULT)
    shown = open_session(page, "Mend the login")
    reading = shown.get_by_text("Part 30 is")
    reading.select_text()
    place = reading.bounding_box()
    take_turn(session, "And the manual", "It is written.")
    expect(shown).to_contain_text("It is written.")
    assert reading.bounding_box() == place
    assert page.evaluate("getSelection().toString()") == "Part 30 is done."
    expect(row(page, "Mend the login")).to_contain_text("ready to review")

    page.keyboard.press("]")
    expect(shown.get_by_text("It is written.")).to_be_in_viewport()
    expect(row(page, "Mend the login")).not_to_contain_text("ready to review")
    page.keyboard.type("[[")
    expect(shown.get_by_text("The cookie was wrong.")).to_be_in_viewport()
    expect(shown.locator(".prompt")).to_have_text(
        ["Mend the login", "Now all the rest", "And the manual"]
    )


def test_markdown_is_drawn_and_can_neither_run_nor_fetch_anything(home, page):
    message = "| File | Tests |\n|---|---|\n| `a.py` | 3 |\n\n<img src=x onerror=alert(1)>\n\n"
    message += "![chart](/chart.png) [run](javascript:alert(1)) [the guide](https://docs.example/a)"
    take_turn(Session(home), "Report", message)
    shown = open_session(page, "Report").locator(".markdown")
    expect(shown.get_by_role("cell")).to_have_text(["a.py", "3"])
    expect(shown).to_contain_text("<img src=x onerror=alert(1)>")
    expect(shown.locator("img")).to_have_count(0)
    expect(shown.get_by_role("link")).to_have_text(["https://docs.example/a"])


def test_the_changes_mark_characters_and_a_long_diff_is_there_to_its_end(home, page):
    commit_files(home, {"limits.py": "RETRIES = 30  # for each host\n"})
    session = take_turn(Session(home), "Raise the limits", "I will.")
    (home.project / "limits.py").write_text("RETRIES = 50  # for each host\n")
    (home.project / "table.txt").write_text("".join(f"entry {n}\n" for n in range(5000)))
    take_turn(session, "Go on", "Raised.")
    shown = open_session(page, "Raise the limits")
    page.keyboard.press("D")
    expect(shown.locator("mark")).to_have_text(["30", "50"])
    expect(shown.locator("ins")).to_have_count(5001)
    page.reload()
    expect(shown.locator("summary").filter(has_text="table.txt")).to_contain_text("+5000")


def test_on_a_phone_the_pane_is_the_screen_and_its_card_is_answered_there(demo, visit):
    page = visit(demo.link)
    page.set_viewport_size(PHONE)
    page.get_by_label("Search").fill("db:migrate")
    card(page, "npm run db:migrate").get_by_role("link", name="Open session").click()
    assert pane(page).bounding_box() == {"x": 0, "y": 0, **PHONE}
    permission = card(pane(page), "npm run db:migrate")
    always = button(permission, "Always allow")
    expect(always).to_contain_text("Rule: Bash(npm run db:migrate *)")
    expect(always).not_to_be_in_viewport(ratio=0.9)
    page.keyboard.type("44")  # The first selects the card, and the second only shows the rule.
    expect(always).to_be_in_viewport(ratio=0.9)
    expect(outcome(permission)).to_have_text("")
    page.keyboard.press("4")
    expect(outcome(permission)).to_contain_text("Delivered.")
    pane(page).get_by_role("button", name="Other cards that need you").click()
    expect(pane(page)).to_be_hidden()


def test_a_row_stays_at_its_height_as_its_pane_opens_and_warns_of_a_shared_worktree(demo, visit):
    page = visit(demo.link)
    task = row(page, "Want me to also open a PR?")
    expect(page.locator(".request:visible")).to_have_count(3)  # The cards have their full size.
    height = task.bounding_box()["y"]
    task.get_by_role("link").click()
    assert task.bounding_box()["y"] == pytest.approx(height, abs=1)
    expect(pane(page)).to_contain_text("orders.py also edited by “Answer 404 for a missing order”")
    page.keyboard.press("D")
    expect(pane(page).locator(".notes")).to_contain_text("some changes may not be its own")


def test_an_unsent_instruction_outlives_a_reload(demo, visit):
    page = visit(demo.link)
    shown = open_session(page, "Retry failed webhooks")
    box = shown.get_by_label("Next instruction")
    box.fill("Log each retry")
    page.reload()
    expect(box).to_have_value("Log each retry")


def test_an_instruction_that_a_stop_held_back_is_shown_once(demo, visit):
    shown = open_session(visit(demo.link), "Retry failed webhooks")
    shown.get_by_label("Next instruction").fill("Log each retry")
    button(shown, "Queue").click()
    expect(shown.locator(".outbox")).to_contain_text("Log each retry")
    button(shown, "Stop").click()
    button(shown, "Stop this turn?").click()
    expect(card(shown, "Log each retry").get_by_role("textbox")).to_have_value("Log each retry")
    expect(shown.locator(".outbox")).not_to_contain_text("Log each retry")


def test_a_click_meant_for_stop_does_not_say_yes_to_the_offer_that_follows(home, page):
    session = Attended(home, "one")
    shown = open_session(page, "Fix the login bug")
    expect(button(shown, "Stop")).to_be_visible()
    shown.locator(".now [data-key=y]").evaluate("""yes => new MutationObserver(() => {
        if (!yes.hidden) yes.dispatchEvent(new MouseEvent("click", { detail: 1 }));
    }).observe(yes, { attributeFilter: ["hidden"] })""")
    session.stop("I fixed the bug, and all tests pass. Want me to also deploy it?")
    with session.start_hook("Stop", "--await-reply") as waiter:
        try:
            expect(page.locator("#toast")).to_contain_text("moved")
            assert waiter.poll() is None
        finally:
            waiter.kill()


def test_keys_never_stop_the_open_session_while_another_is_selected(demo, visit):
    page = visit(demo.link)
    shown = open_session(page, "Retry failed webhooks")
    expect(button(shown, "Stop")).to_be_visible()
    page.keyboard.type("jS")
    expect(button(shown, "Stop")).to_be_visible()
    page.keyboard.type("kSS")
    expect(row(page, "Retry failed webhooks")).to_contain_text("interrupted")


def test_a_closed_session_takes_no_instruction_and_gives_its_resume_command(home, page):
    take_turn(Session(home), "Mend the login", "All fixed.").end()
    shown = open_session(page, "Mend the login")
    expect(shown).to_contain_text("Resume it first.")
    expect(shown.get_by_label("Next instruction")).to_be_hidden()
    page.keyboard.press("R")
    expect_copied(page, f"cd {home.project} && claude --resume session-one")


def test_an_archived_session_is_resumed_from_its_pane_and_from_a_search(home, page):
    take_turn(Session(home), "Mend the login", "All fixed.").end()
    shown = open_session(page, "Mend the login")
    button(shown, "Archive").click()
    expect(shown.locator("nav .links").get_by_role("button")).to_have_text(["Resume"])
    page.keyboard.type("/LOGIN")
    found = page.get_by_role("region", name="Found in all time")
    button(found.get_by_role("listitem").filter(has_text="Mend the login"), "Resume").click()
    expect_copied(page, f"cd {home.project} && claude --resume session-one")
    page.get_by_label("Search").fill("logout")
    expect(found).to_contain_text("Nothing matches.")


def test_an_agent_without_a_route_is_read_and_says_why_it_takes_nothing(home, page):
    for event in ({"kind": "prompt", "text": "Mend the login"}, {"kind": "turn_end", "text": "Ok"}):
        record(home.paths, "gemini", {**event, "session": "one", "cwd": str(home.project)})
    shown = open_session(page, "Mend the login")
    expect(shown.locator(".markdown")).to_have_text("Ok")
    expect(shown).to_contain_text("gemini has no way to take an instruction or a stop")
    expect(shown.get_by_label("Next instruction")).to_be_hidden()
