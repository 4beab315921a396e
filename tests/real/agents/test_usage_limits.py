"""Usage limits, with the agent in another time zone than the board."""

import time

from agent_board.board.core.times import DAY, HOUR, clock_time
from tests.support.drive import board_at
from tests.support.harness.reading import expect_only

PROMPT = "Build the shop"
FAR_AWAY = {"TZ": "Pacific/Kiritimati"}


def note_at(home, now):
    (card,) = board_at(home, now)["needs"]
    return card["note"]


def test_claude_is_no_card_while_it_will_go_on_by_itself(claude, home):
    resets_at = int(time.time()) + 2 * HOUR
    claude.subscribe()
    claude.connect()
    claude.model.play(claude.usage_limit(resets_at))
    terminal = claude.tui(env=FAR_AWAY)
    terminal.send(PROMPT)
    terminal.wait_for("esc to cancel")
    expect_only(home, "waiting", title=PROMPT)

    terminal.press_until_gone("Escape", "esc to cancel")
    expect_only(home, "needs", kind="stuck")
    now = resets_at - HOUR
    assert note_at(home, now).startswith(f"The limit resets at {clock_time(resets_at, now)}.")


def test_codexs_card_says_when_the_limit_resets_and_that_it_has(codex, home):
    resets_at = int(time.time()) + DAY
    codex.connect()
    codex.model.play(codex.usage_limit(resets_at))
    codex.run(PROMPT, env=FAR_AWAY, status=1)
    for now, words in ((resets_at - HOUR, "resets"), (resets_at + HOUR, "reset")):
        assert note_at(home, now).startswith(f"The limit {words} at {clock_time(resets_at, now)}")
