"""The meters in Chromium."""

import time

from playwright.sync_api import expect

from agent_board.board.core.times import DAY, HOUR
from tests.support.metered import MeteredClaude
from tests.support.page.looking import pane, row


def test_the_meters_follow_a_session_through_a_compaction(home, page):
    session, now = MeteredClaude(home).requests(171_000, "<b>own</b>").stops(), int(time.time())
    session.refreshes_status((42, now + HOUR), (13, now + DAY))
    expect(page.locator("#accounts li")).to_contain_text("5h42%resets")
    task = row(page, "Work on")
    expect(task).to_contain_text("context 85% full")
    task.get_by_role("link").click()
    for text in ("<b>own</b>", "context 85% of 200k", "171.5k tokens used · no price"):
        expect(pane(page)).to_contain_text(text)
    session.row(type="system", subtype="compact_boundary")
    expect(pane(page)).to_contain_text("context just compacted")
    expect(task).not_to_contain_text("% full")
