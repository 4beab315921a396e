"""The search's hits and the chart of usage on the page, in Chromium."""

import json
import sqlite3
import time
from contextlib import closing

from playwright.sync_api import expect

from agent_board.board.core.times import DAY, local_date
from tests.support.board.live import Recorded
from tests.support.page.looking import button, expect_copied, pane, row
from tests.support.past import Past, index_of, usage
from tests.support.sandbox import wait_until


def hits(page):
    return page.locator("#found .hit")


def test_a_past_session_is_found_by_a_composed_word_opened_reloaded_and_resumed(home, page):
    Past(home).asked("修正登入頁面").says("登入已經修好了。")
    Recorded(home, "Mend the cart")
    page.get_by_label("Search").focus()
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "ㄉㄥ", "selectionStart": 2, "selectionEnd": 2})
    Recorded(home, "Came meanwhile")
    expect(row(page, "Came meanwhile")).to_be_visible()
    method.send("Input.insertText", {"text": "登入"})
    expect(hits(page).locator("mark")).to_have_text("登入")
    expect(row(page, "Mend the cart")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(hits(page).get_by_role("link")).to_be_focused()
    page.keyboard.press("Enter")
    page.reload()
    expect(pane(page).locator(".markdown")).to_have_text("登入已經修好了。")
    expect(hits(page)).to_have_count(1)
    button(pane(page), "Resume").click()
    expect_copied(page, f"cd {home.project} && claude --resume old-one")


def test_hits_follow_the_filters_repeat_no_row_and_can_be_restored(home, page):
    for number in range(21):
        Past(home, f"old-{number}").asked("Count the quokkas")
    Past(home, "Feed-the-quokka").asked("Feed the quokka")
    Recorded(home, "Feed the quokka").stop()
    home.call("add", "Wash the quokka", "--project", "zoo", "--note", "Warm water")
    home.call("remove", "Wash the quokka")
    page.get_by_label("Search").fill("quokka")
    button(page, "and 2 more").click()
    expect(hits(page)).to_have_count(22)
    expect(page.locator(".title", has_text="Feed the quokka")).to_have_count(1)
    page.locator("#project").select_option("zoo")
    expect(hits(page)).to_have_count(1)
    hits(page).locator(".title").click()
    expect(hits(page).get_by_text("Warm water")).to_be_visible()
    page.keyboard.press("B")
    expect(row(page, "Wash the quokka")).to_be_visible()
    expect(page.locator("#found")).to_be_hidden()


def test_nothing_matches_is_said_only_once_everything_has_been_read(home, server, visit):
    Past(home, "known").asked("Feed the quokka").says()
    usage(home)
    page = visit(server.link)
    expect(page.locator("#usage")).to_contain_text("No usage was found.")
    with closing(sqlite3.connect(index_of(home))) as db:
        db.execute("BEGIN IMMEDIATE")  # The indexer cannot finish.
        Past(home, "unread").asked("Wash the wombat")
        page.get_by_label("Search").fill("wombat")
        expect(page.locator("#found")).to_contain_text("Reading past sessions: 0%")
        expect(page.locator("#found")).not_to_contain_text("Nothing matches")
    expect(hits(page)).to_contain_text("Wash the wombat")
    page.get_by_label("Search").fill("wombats")
    expect(page.locator("#found")).to_contain_text("Nothing matches.")


def test_no_answer_for_the_previous_word_is_shown(home, server, visit):
    for title in ("Feed the quokka", "Wash the wombat"):
        home.call("add", title, "--project", "zoo")
        home.call("tick", title)
    Past(home).asked("Count the quokkas")
    page, held, is_holding = visit(server.link), [], [False]

    def relay(line):
        def pass_on(message):
            if is_holding[0] and json.loads(message).get("result"):
                held.append((line, message))
            else:
                line.send(message)

        line.connect_to_server().on_message(pass_on)

    def wait_for(condition):
        wait_until(lambda: page.title() and condition())  # The relay runs only during a call.

    page.route_web_socket("**/live", relay)
    page.reload()
    history = page.locator("#history")
    page.get_by_label("Search").fill("the")
    expect(history).to_contain_text("Feed the quokka")
    expect(hits(page)).to_have_count(1)
    is_holding[0] = True
    page.get_by_label("Search").fill("quokka")
    expect(history).not_to_contain_text("Wash the wombat")
    wait_for(lambda: sum("quokka" in message for _, message in held) > 1)
    page.get_by_label("Search").fill("wombat")
    expect(row(page, "Wash the wombat")).to_be_visible()
    late = list(held)
    for line, message in late:
        line.send(message)
    wait_for(lambda: len(held) > len(late))  # The page asks again only when it has had those.
    assert "quokka" not in page.locator("main").inner_text()
    is_holding[0] = False
    for line, message in held[len(late) :]:
        line.send(message)
    expect(history).to_contain_text("Wash the wombat")


def test_history_charts_usage_and_shows_no_unknown_cost_as_zero(home, server, visit):
    Past(home, "priced", at=time.time() - DAY).asked("Feed the quokka").says()
    Past(home, "unpriced", at=time.time() - 3 * DAY).asked("Wash it").says(model="home-made")
    page = visit(server.link)
    chart = page.get_by_role("region", name="Tokens and cost")
    expect(chart.get_by_role("radio", name="~$0.0075 · 1.1k tokens")).to_be_checked()
    expect(chart).to_contain_text("estimate at API prices")
    chart.get_by_role("radio", checked=True).press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(chart.get_by_role("heading", level=4)).to_contain_text("cost unknown · 1.1k tokens")
    button(chart, "Model").click()
    expect(chart.get_by_role("row", name="home-made")).to_contain_text("cost unknown")
    button(chart, "Session").click()
    chart.get_by_role("link", name="Feed the quokka").click()
    expect(pane(page).locator(".markdown")).to_have_text("Done.")


def test_history_follows_a_renaming_elsewhere_and_what_changes_no_row(home, server, visit):
    for title in ("Feed the quokka", "Wash the wombat", "Rake"):
        home.call("add", title, "--project", "zoo")
        home.call("tick", title)
    page = visit(server.link)
    history = page.locator("#history")
    expect(history).to_contain_text("Wash the wombat")
    home.call("edit", "wombat", "--title", "Dry the wombat")
    expect(history).to_contain_text("Dry the wombat")

    today = local_date(time.time())
    with open(home.paths.month_file("journal", today), "a") as journal:
        journal.write(f"- {today} 00:00 · zoo · Count the emus · All\n")
    page.clock.set_fixed_time(time.time() + 120)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(history).to_contain_text("Count the emus")
