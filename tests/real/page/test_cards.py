"""Answering cards in Chromium."""

import subprocess
import time

import pytest
from playwright.sync_api import expect

from agent_board.board.store.items import read_answer
from agent_board.hooks.recording.recorder import record
from tests.support.board import items
from tests.support.drive import Session
from tests.support.page.looking import button, card, expect_copied, middle, outcome, row
from tests.support.sandbox import PROGRAM, wait_until

MIGRATION = "npm run db:migrate"


@pytest.fixture
def ask(home, page):
    """Starts scripts that wait for an answer, each with a card newer than the last."""
    scripts = []

    def start(*arguments):
        command = [PROGRAM, "ask", "--wait", *arguments]
        options = {"env": home.env, "cwd": home.project, "encoding": "utf-8"}
        scripts.append(subprocess.Popen(command, stdout=subprocess.PIPE, **options))
        expect(card(page, arguments[0])).to_be_visible()
        second = int(time.time())  # Questions are dated to the second.
        wait_until(lambda: time.time() >= second + 1)
        return scripts[-1]

    yield start
    for script in scripts:
        script.kill()
        script.wait()


def answer_of(script):
    return script.communicate(timeout=60)[0].strip()


def test_one_click_answers_and_the_card_says_delivered(ask, page):
    script = ask("Which region?", "Europe", "Asia")
    expect(page).to_have_title("(1) agent-board")
    button(card(page, "Which region?"), "Asia").click()
    assert answer_of(script) == "Asia"
    expect(outcome(card(page, "Which region?"))).to_have_text("Delivered.")
    expect(page).to_have_title("agent-board")
    page.mouse.move(0, 0)
    expect(page.get_by_text("Nothing needs you.")).to_be_visible()


def test_keys_act_on_the_selected_card_alone(ask, page):
    older = ask("Which region?", "Europe", "Asia")
    newer = ask("Which size?", "Small", "Large")
    for key in "1j2":
        page.keyboard.press(key)
    assert answer_of(newer) == "Large"
    page.keyboard.type("nr1 or x, just ask")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("第二行\n")
    assert answer_of(older) == "1 or x, just ask\n第二行"


def test_the_enter_that_ends_a_composition_sends_nothing(ask, page):
    script = ask("Which name?")
    box = card(page, "Which name?").get_by_role("textbox")
    box.fill("看")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    box.press_sequentially("板\n")
    assert answer_of(script) == "看板"


def test_a_permission_shows_its_folder_and_whole_request_and_is_allowed(demo, visit):
    page = visit(demo.link)
    permission = card(page, MIGRATION)
    expect(permission.locator(".folder")).to_contain_text("/storefront")
    expect(permission.locator(".command")).to_contain_text("&& npm run seed:orders")
    button(permission, "Allow").click()
    expect(outcome(permission)).to_have_text("Delivered.")
    expect(row(page, "Add partial refunds")).to_be_visible()


def test_words_beside_a_permission_can_only_deny_it(demo, visit):
    page = visit(demo.link)
    permission = card(page, MIGRATION)
    permission.get_by_label("Deny with a reason").fill("yes")
    button(permission, "Allow").click()
    expect(outcome(permission)).to_contain_text("Text cannot go with Allow")
    permission.get_by_label("Deny with a reason").press("Enter")
    expect(row(page, "Add partial refunds")).to_contain_text("denied")


def test_a_long_request_is_unfolded_before_it_can_be_allowed(home, demo, visit):
    page = visit(demo.link)
    command = "echo harmless\n" * 200 + "rm -rf \u202ebuild"
    Session(home, env={"AGENT_BOARD_HOME": str(demo.opener.parents[1])}).prompt().ask(command)
    permission = card(page, "echo harmless")
    expect(button(permission, "Show the whole request")).to_be_visible()
    button(permission, "Allow").click()
    expect(page.locator("#toast")).to_contain_text("Read it, then answer")
    expect(outcome(permission)).to_be_empty()
    assert permission.locator(".parts").evaluate("all => all.scrollHeight == all.clientHeight")
    expect(permission.locator("pre")).to_contain_text("rm -rf ⟨U+202E⟩build")
    button(permission, "Allow").click()
    expect(outcome(permission)).to_have_text("Delivered.")


def test_a_request_that_a_narrower_window_cuts_off_says_so_and_no_toast_covers_allow(
    home, demo, visit
):
    page = visit(demo.link)
    command = "echo harmless; " * 33 + "rm -rf build"
    Session(home, env={"AGENT_BOARD_HOME": str(demo.opener.parents[1])}).prompt().ask(command)
    permission = card(page, "echo harmless")
    expect(permission.locator(".command")).to_be_visible()
    expect(button(permission, "Show the whole request")).to_be_hidden()
    page.set_viewport_size({"width": 320, "height": 600})
    expect(button(permission, "Show the whole request")).to_be_visible()
    button(permission, "Allow").click()
    toast = page.get_by_text("Read it, then answer").bounding_box()
    bar = page.get_by_role("heading", name="agent-board").bounding_box()
    assert toast["y"] + toast["height"] <= bar["y"] + bar["height"]


def test_a_plan_is_shown_whole_and_sent_back_with_a_reason(home, demo, visit):
    plan = {"plan": "# Storage\n\n1. Draw the tables\n2. Migrate"}
    session = Session(home, env={"AGENT_BOARD_HOME": str(demo.opener.parents[1])}).prompt()
    session.fire("PermissionRequest", tool_name="ExitPlanMode", tool_input=plan)
    shown = card(visit(demo.link), "Draw the tables")
    expect(shown.get_by_role("listitem")).to_have_text(["Draw the tables", "Migrate"])
    shown.get_by_label("Send back with a reason").press_sequentially("Back up first\n")
    expect(outcome(shown)).to_have_text("Delivered.")
    expect(button(shown, "Send back")).to_contain_class("chosen")


def test_several_options_are_picked_and_then_sent(demo, visit):
    page = visit(demo.link)
    sent = []
    page.on("websocket", lambda line: line.on("framesent", sent.append))
    page.reload()
    question = card(page, "Which formats")
    for name in ("CSV", "GPX", "PDF", "GPX"):
        button(question, name).click()
    button(question, "Send").click()
    expect(outcome(question)).to_have_text("Delivered.")
    (reply,) = [message for message in sent if '"reply"' in message]
    assert '"choices":[0,2]' in reply


def test_a_hand_kept_question_is_ticked_with_its_answer(home, page):
    home.write_progress("## shop\n### Launch\n- [?] Pick a name\n- [ ] Tell people\n")
    card(page, "Pick a name").get_by_role("textbox").fill("Kiosk")
    button(page, "Send").click()
    expect(row(page, "Launch", "waiting")).to_contain_text("1/2")
    assert "- [x] Pick a name — Kiosk" in home.progress.read_text()


def test_with_no_route_the_card_offers_the_text_and_the_resume_command(home, page):
    Session(home).prompt().stop("Which database?\n\n1. SQLite\n2. Postgres")
    question = card(page, "Which database?")
    expect(outcome(question)).to_have_text("Answer in its terminal.")
    button(question, "Postgres").click()
    expect_copied(page, "Postgres")
    question.get_by_role("textbox").fill("Neither")
    button(question, "Copy reply").click()
    expect_copied(page, "Neither")
    button(question, "Copy resume command").click()
    expect_copied(page, f"cd {home.project} && claude --resume session-one")


def test_with_no_route_a_permission_has_no_allow(home, page):
    Session(home).prompt().ask("make deploy")
    permission = card(page, "make deploy")
    expect(permission.locator(".folder")).to_have_text(str(home.project))
    expect(outcome(permission)).to_have_text("Answer in its terminal.")
    expect(button(permission, "Allow")).to_be_hidden()


def test_a_card_opens_to_show_the_latest_prompt_and_last_message(home, page):
    Session(home).prompt().prompt("Now the storage").stop("Both would do. Which database?")
    question = card(page, "Which database?")
    expect(question.get_by_text("Now the storage")).to_be_hidden()
    question.press("o")
    expect(question.get_by_text("Now the storage")).to_be_visible()
    expect(question.get_by_text("Both would do.").first).to_be_visible()


def test_a_reply_that_is_never_taken_goes_from_sent_to_not_delivered(home, serve, visit):
    silent_codex = home.path / "bin/codex"
    silent_codex.parent.mkdir()
    silent_codex.write_text("#!/bin/sh\n")
    silent_codex.chmod(0o700)
    home.env["PATH"] = f"{silent_codex.parent}:{home.env['PATH']}"
    session = Session(home, "codex").prompt().stop("Which database?")
    session.write_transcript()
    (home.path / ".codex/queue_1.sqlite").touch()
    record(home.paths, "codex", {"kind": "compacted", "session": session.id, "attended": True})
    question = card(visit(serve().link), "Which database?")
    question.get_by_role("textbox").fill("Postgres, please")
    button(question, "Send").click()
    expect(outcome(question)).to_have_text("Sent.")
    expect(question.get_by_role("textbox")).to_have_value("")
    session.end()
    expect(outcome(question)).to_contain_text("Not delivered")
    expect(question.get_by_role("textbox")).to_have_value("Postgres, please")


def test_a_dismissed_card_goes(home, page):
    Session(home).prompt().stop("Which database?")
    button(card(page, "Which database?"), "Dismiss").click()
    expect(page.get_by_role("article")).to_have_count(0)
    assert home.board()["counts"]["needs"] == 0


def test_identical_errors_are_one_group_and_are_dismissed_together(home, page):
    for number, error in enumerate(("Rate limit", "Disk full", "Rate limit", "Rate limit")):
        Session(home, session_id=f"s{number}").prompt().fire("StopFailure", error=error)
    expect(page.get_by_text("3 sessions hit the same error")).to_be_visible()
    expect(page.get_by_text("Rate limit").filter(visible=True)).to_have_count(1)
    button(page, "Dismiss all").click()
    expect(page.get_by_role("article")).to_have_count(1)
    assert [each["note"] for each in home.board()["needs"]] == ["Disk full"]


def test_a_half_typed_reply_keeps_its_text_focus_and_caret_through_updates(home, ask, page):
    script = ask("Which name?")
    box = card(page, "Which name?").get_by_role("textbox")
    box.press_sequentially("the board")
    for _ in "board":
        page.keyboard.press("ArrowLeft")
    home.run("ask", "Which size?")
    Session(home).prompt("Polish the lamp")
    expect(row(page, "Polish the lamp")).to_be_visible()
    expect(card(page, "Which size?")).to_be_visible()
    page.keyboard.type("agent \n")
    assert answer_of(script) == "the agent board"


def test_a_draft_outlives_a_filter_and_even_its_request(ask, page):
    script = ask("Which name?")
    question = card(page, "Which name?")
    question.get_by_role("textbox").fill("a long thought")
    page.get_by_label("Search").fill("something else")
    expect(page.get_by_text("1 hidden by the filter")).to_be_visible()
    expect(question).to_be_hidden()
    expect(page).to_have_title("(1) agent-board")
    script.terminate()
    expect(page).to_have_title("agent-board")
    expect(outcome(question)).to_have_text("No longer waiting for you.")
    expect(question.get_by_role("textbox")).to_have_value("a long thought")


def test_under_the_pointer_nothing_moves_and_a_late_click_is_refused(ask, page):
    below = ask("Delete the backups?", "Yes")
    aimed_at = ask("Run the tests?", "Yes")
    aim = middle(button(card(page, "Run the tests?"), "Yes"))
    page.mouse.move(*aim)
    newer = ask("Drop the table?", "Yes")
    aimed_at.terminate()
    expect(outcome(card(page, "Run the tests?"))).to_have_text("No longer waiting for you.")
    assert middle(button(card(page, "Run the tests?"), "Yes")) == aim
    page.mouse.click(*aim)
    expect(outcome(card(page, "Run the tests?"))).to_contain_text("Nothing was sent.")
    assert (below.poll(), newer.poll()) == (None, None)


def test_a_click_on_a_button_that_has_only_just_arrived_is_ignored(home, page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    home.run("ask", "Drop the table?", "Yes")
    yes = button(card(page, "Drop the table?"), "Yes")
    yes.click(force=True)
    expect(page.locator("#toast")).to_contain_text("the click was ignored")
    page.clock.run_for(1000)
    expect(yes).to_be_enabled()

    home.write_progress("```\n")  # Its notice pushes the card down.
    expect(page.locator("#notices")).to_contain_text("never closes")
    expect(yes).to_be_disabled()
    assert home.board()["counts"]["needs"] == 1
    page.clock.run_for(1000)
    yes.click()
    expect(page).to_have_title("agent-board")


def test_a_gate_is_approved_as_it_stands_and_not_as_it_stood(home, page):
    items.post(home, "gate")
    old = card(page, "Design: one table")
    old.get_by_role("textbox").focus()  # So that it stays when its request goes.
    items.post(home, "gate", request="Design: <b>two</b> tables", digest="second")
    new = card(page, "Design: <b>two</b> tables")
    expect(new).to_contain_text(str(home.project))
    button(old, "Approve").click()
    expect(outcome(old)).to_contain_text("Nothing was sent")
    assert read_answer(home.paths, items.KEY) is None
    button(new, "Approve").click()
    expect(outcome(new)).to_contain_text("continue shop-1 yourself")
    assert read_answer(home.paths, items.KEY) == {"digest": "second", "approve": True, "reason": ""}


@pytest.mark.parametrize("state", ["gate", "input"])
def test_words_for_a_lifecycle_item_never_approve_it(home, page, state):
    items.post(home, state)
    card(page, "Add a basket").get_by_role("textbox").press_sequentially("yes, euros\n")
    answer = wait_until(lambda: read_answer(home.paths, items.KEY))
    assert answer == {"digest": "first", "approve": False, "reason": "yes, euros"}


def test_an_approval_can_be_withdrawn_and_given_again_before_the_engine_sees_it(home, page):
    items.post(home, "gate")
    first = card(page, "Design: one table")
    button(first, "Approve").click()
    approved = row(page, "Add a basket")
    approved.locator("[aria-expanded]").click()
    button(approved, "Withdraw approval").click()
    expect(page.locator("#toast")).to_contain_text("shop-7 goes back to its gate")
    assert (read_answer(home.paths, items.KEY), items.returns(home)) == (None, [""])

    button(page.locator(".card:not(.gone)"), "Approve").click()
    assert wait_until(lambda: read_answer(home.paths, items.KEY))["approve"]


def test_a_reload_keeps_a_draft_even_when_its_card_has_gone(home, ask, page):
    script = ask("Which region?")
    box = card(page, "Which region?").get_by_role("textbox")
    box.fill("Europe, because")
    page.reload()
    expect(box).to_have_value("Europe, because")

    script.terminate()
    expect(page).to_have_title("agent-board")
    page.reload()
    expect(box).to_have_value("Europe, because")
    expect(outcome(card(page, "Which region?"))).to_have_text("No longer waiting for you.")
    button(card(page, "Which region?"), "Dismiss").click()
    page.reload()
    expect(page.get_by_text("Nothing needs you.")).to_be_visible()


def test_a_reload_keeps_a_half_typed_task(page):
    page.keyboard.press("a")
    page.get_by_label("Title").fill("Renew the lease")
    page.reload()
    expect(page.get_by_text("Nothing needs you.")).to_be_visible()
    page.keyboard.press("a")
    expect(page.get_by_label("Title")).to_have_value("Renew the lease")


@pytest.mark.parametrize(("length", "said"), [(8001, "this one has 8001"), (300_000, "too long")])
def test_a_paste_over_the_limit_is_refused_whole_and_stays_in_its_box(ask, page, length, said):
    script = ask("Which region?")
    shown = card(page, "Which region?")
    shown.get_by_role("textbox").focus()
    page.keyboard.insert_text("x" * length)
    page.keyboard.press("Enter")
    expect(outcome(shown)).to_contain_text(said)
    assert len(shown.get_by_role("textbox").input_value()) == length
    assert script.poll() is None


def test_a_dismissed_permission_leaves_a_blocked_row_that_brings_it_back(home, page):
    Session(home).prompt().ask("make deploy")
    button(card(page, "make deploy"), "Dismiss").click()
    page.mouse.move(0, 0)
    expect(page.get_by_text("a dismissed request still blocks its agent")).to_be_visible()
    page.reload()
    row(page, "still blocked: Allow Bash? make deploy").locator(".summary").click()
    button(page, "Bring the card back").click()
    expect(card(page, "make deploy")).to_be_visible()


def test_masked_options_can_be_shown_as_they_were_offered(ask, page):
    ask("Which?", "postgres://a:hunter2pass@db/prod", "postgres://b:hunter3pass@db/prod")
    expect(card(page, "Which?")).not_to_contain_text("hunter")
    button(page, "Show the options unmasked").click()
    expect(card(page, "Which?")).to_contain_text("[2] postgres://b:hunter3pass@")


def test_sessions_and_their_cards_stay_while_the_progress_file_is_unreadable(home, page):
    Session(home).prompt().ask("make deploy")
    Session(home, session_id="other").prompt("Write the manual")
    home.write_progress("## Café".encode("latin-1"))
    expect(page.locator("#notices")).to_contain_text("not UTF-8")
    expect(card(page, "make deploy")).to_be_visible()
    expect(row(page, "Write the manual", "working")).to_be_visible()


def test_each_tab_keeps_its_own_draft_and_a_new_tab_gets_the_last_one(ask, page, server, visit):
    other = visit(server.link)
    ask("Which region?")
    page.get_by_role("textbox").fill("Europe, because")
    other.get_by_role("textbox").fill("Asia")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("Europe, because")
    other.close()
    expect(visit(server.link).get_by_role("textbox")).to_have_value("Asia")


def test_a_dismissed_cards_draft_is_not_said_to_be_no_longer_waiting(home, page):
    Session(home).prompt().stop("Which database should I use?")
    page.get_by_role("textbox").fill("SQLite, but")
    button(card(page, "Which database"), "Dismiss").click()
    expect(row(page, "dismissed: Which database")).to_be_visible()
    page.reload()
    expect(outcome(card(page, "Which database"))).to_contain_text("Dismissed.")
    expect(page.get_by_role("textbox")).to_have_value("SQLite, but")


def test_options_keep_their_descriptions_and_a_plan_is_drawn_with_its_modes(demo, visit):
    page = visit(demo.link)
    expect(button(page, "In each process's memory")).to_contain_text("lost at every deploy")
    plan = card(page, "Approve the plan?")
    expect(plan.locator(".markdown strong")).to_have_text("This cannot be undone.")
    button(plan, "Approve, and accept edits").click()
    expect(outcome(plan)).to_contain_text("Delivered.")
