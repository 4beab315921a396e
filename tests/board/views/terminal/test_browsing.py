"""Reading the terminal board, and changing its tasks."""

import time
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from agent_board.board.language import LANGUAGES, Words
from agent_board.board.views.terminal.drawing.lines import fit, verbatim, width_of
from benchmarks.boards import Filler
from tests.support.board.live import Recorded, until
from tests.support.board.watcher import watch

pytestmark = pytest.mark.anyio


async def test_an_empty_board_says_how_to_begin_and_no_key_breaks_it(home):
    async with watch(home) as person:
        await person.sees("The board is empty.", "agent-board setup")
        await person.press(*"jkgGnNb1orxmcptAyiDSR", "enter", "space", "pagedown", "escape")
        Recorded(home, "First task")
        await person.sees("Working 1", "Please: First task")


async def test_cards_come_first_and_each_task_shows_its_details(home):
    (home.project / ".git").mkdir()
    (home.project / ".git/HEAD").write_text("ref: refs/heads/fix-cart\n")
    steps = [{"status": "done", "text": "Reproduce"}, {"status": "doing", "text": "Patch"}]
    Recorded(home, "Is done").stop().end()
    Recorded(home, "Is stopped").end()
    Recorded(home, "Is working").event(kind="plan", steps=steps)
    Recorded(home, "Is asking").stop("Which cart do you mean?")
    due = date.today() + timedelta(days=5)
    home.run("add", "Is waiting", "--due", due)
    async with watch(home, size=(140, 40)) as person:
        shown = [f"Is {state}" for state in ("asking", "working", "waiting", "stopped", "done")]
        assert sorted(shown, key=person.screen().index) == shown
        await person.sees("Please: Is asking", "fix-cart", f"due {due}", "1/2")
        await person.press("down")
        await person.sees("✓ Reproduce", "● Patch", "Latest prompt", "Please: Is working")
        assert person.titles == ["(1) agent-board"]


async def test_the_selection_stays_on_its_task_when_that_moves(home):
    older, _ = Recorded(home, "Older"), Recorded(home, "Newer")
    async with watch(home) as person:
        await person.press("down")
        older.stop()
        Recorded(home, "Asker").ask("make")
        await person.sees("Waiting 1", "Needs you 1")
        assert "Older" in person.selected()
        await person.pilot.click("#list", offset=(20, 4))
        assert "Newer" in person.selected()


async def test_a_selected_task_that_starts_asking_is_one_tab_from_its_own_card(home):
    session = Recorded(home, "Selected")
    async with watch(home) as person:
        session.ask("make mine")
        Recorded(home, "Other").ask("make other")
        await person.sees("make other", "This task has a new card.")
        assert "make" not in person.selected()
        await person.press("tab")
        assert "make mine" in person.selected()


async def test_a_finished_turn_is_ready_to_review_until_read(home):
    Recorded(home, "Review me").stop("The cart is fixed.")
    async with watch(home) as person:
        await person.sees("ready to review")
        await person.press("enter")
        await until(lambda: not person.board.state["shelves"]["waiting"][0]["unread"])
        await person.press("escape", "m")
        await person.sees("ready to review")
        await person.press("m")
        await person.sees_no("ready to review")


async def test_identical_errors_are_one_entry_that_unfolds_or_is_dismissed_whole(home):
    for title, error in (("A", "Overloaded"), ("B", "Overloaded"), ("C", "Limit"), ("D", "Limit")):
        Recorded(home, title).event(kind="fail", text=error)
    async with watch(home) as person:
        assert person.screen().count("2 sessions · project") == 2
        await person.press("x")
        await person.sees("Dismissed.")
        assert [card["note"] for card in home.board()["needs"]] == ["Overloaded"] * 2
        await person.press("tab", "enter")
        assert "2 sessions" not in person.screen()
        assert person.screen().count("! Overloaded") == 2


async def test_search_narrows_the_list_until_escape(home):
    Recorded(home, "Fix the cart").stop("Changed checkout.py.")
    Recorded(home, "Quit smoking")
    async with watch(home) as person:
        await person.press("/", *"CHECKOUT fix", "enter")
        await person.sees("Fix the cart", "Showing only “CHECKOUT fix”")
        assert "Quit smoking" not in person.screen()
        await person.press("/", "q")
        await person.sees("Nothing matches.")
        await person.press("escape")
        await person.sees("Fix the cart", "Quit smoking")


async def test_the_selected_task_stays_when_the_search_stops_finding_it(home):
    session = Recorded(home, "Fix the cart").stop("Changed checkout.py.")
    async with watch(home) as person:
        await person.press("/", *"checkout", "enter")
        session.stop("Changed basket.py.")
        await person.sees("Changed basket.py.")
        assert "Fix the cart" in person.selected()
        assert "no longer here" not in person.screen()


async def test_worktrees_are_told_apart_on_the_smallest_screen(home):
    for number, title in enumerate(("Add refunds", "Add coupons", "Mend tax", "Mend totals")):
        folder = home.path / f"tree-{number}/a-storefront-with-a-long-name"
        (folder / ".git").mkdir(parents=True)
        (folder / ".git/HEAD").write_text(f"ref: refs/heads/feature/checkout-rewrite-part-{number}")
        session = Recorded(home, title, cwd=str(folder))
        if number < 2:
            session.ask("make test")
    async with watch(home) as person:
        await person.sees("part-0) · Add refunds", "part-1) · Add coupons")
        await person.sees("part-2) Mend tax", "part-3) Mend totals")


async def test_a_task_is_added_ticked_found_in_the_history_and_archived(home):
    async with watch(home) as person:
        await person.press("a", *"Ship", "tab", *"shop", "tab", *"soon", "tab", *"a; b; c", "enter")
        await person.sees("the due date soon is not a date", "a; b; c")
        await person.press("up", "ctrl+u", "enter")
        await person.sees("Added “Ship” to shop.", "0/3")
        await person.press("A")
        await person.sees("does not apply")
        await person.press("t", "down", "enter")
        await person.sees("Ticked: b", "1/3")
        assert "- [ ] a\n- [x] b\n- [ ] c\n" in home.progress.read_text()
        await person.press("t", "end", "enter")
        await person.sees("Done 1")
        await person.press("A")
        await person.sees("Archived “Ship”.")
        assert "Ship" not in home.progress.read_text()
        await person.press("h")
        await person.sees("Finished in the last 7 days  1", "Ship", "█", time.strftime("%m-%d"))
        await person.press("d", "d")
        await person.sees("last 90 days")
        await person.press("escape")
        await person.sees("Archived “Ship”.")


async def test_the_resume_command_is_copied_and_a_jump_without_a_pane_is_refused(home):
    Recorded(home, "Resume me", agent="codex")
    async with watch(home) as person:
        await person.press("c")
        await person.sees("Copied:", "Resume-me")
        assert person.app.clipboard == f"cd {home.project} && codex resume Resume-me"
        await person.press("p")
        await person.sees("no tmux pane is known")


async def test_a_key_acts_on_another_machine_and_spares_a_namesake_on_this_one(home, far):
    far.home.write_progress(written := "## shop\n### Ship\n- [ ] pack\n")
    home.write_progress(written)
    far.follow()
    async with watch(home) as person:
        await person.sees("box:shop")
        await person.press("down", "t")
        await person.sees("Ticked: pack")
    assert "- [x] pack" in far.home.progress.read_text()
    assert home.progress.read_text() == written


async def test_words_that_look_like_markup_or_escapes_stay_words(home):
    words = "[red]a[/] [@click=app.quit]b[/x]"
    home.write_progress(f"## [b]p\n### {words}\x1b[2J\n- [ ] {words}\n- [ ] [/]\n")
    async with watch(home) as person:
        assert person.screen().count(words) == 3
        assert "\x1b" not in person.screen()
        await person.press("t")
        await until(lambda: person.screen().count(words) == 2)
        await person.press("enter")
        await person.sees(f"Ticked: {words}")
        await person.press("a", *"x", "tab", "tab", *"[/]", "enter")
        await person.sees("the due date [/] is not")


async def test_an_unreadable_board_is_never_shown_as_a_quiet_one(home):
    home.write_progress(b"\xff")
    async with watch(home) as person:
        await person.sees("Could not read the progress file")
        assert "Nothing needs you" not in person.screen()
        assert "empty" not in person.screen()
        home.write_progress("## shop\n### Mended\n- [ ] step\n")
        await person.sees("Mended")
        assert person.titles == ["⚠ agent-board", "agent-board"]


@pytest.mark.parametrize("lang", LANGUAGES)
async def test_long_chinese_text_keeps_every_line_within_the_screen(home, lang):
    Filler(home, chinese=True).sessions(20)
    words = Words(lang, "terminal")
    async with watch(home, lang=lang) as person:
        for size in ((80, 24), (121, 41)):
            await person.pilot.resize_terminal(*size)
            await person.press("T", "down")
            await person.sees(words["needs"], words["hint.help"])
            assert max(map(cell_len, person.lines())) == size[0]
        await person.press("?")
        await person.sees(words["key.next_card"])


async def test_the_end_of_two_thousand_tasks_is_one_key_away(home):
    tasks = (f"### Task {number}.\n- [ ] step\n" for number in range(2000))
    home.write_progress("## big\n" + "".join(tasks))
    async with watch(home) as person:
        await person.press("G")
        assert "Task 1999." in person.selected()
        await person.press("pageup")
        assert "Task 19" in person.selected()
        assert "Task 1999." not in person.selected()
        await person.press("g")
        assert "Task 0." in person.selected()


TEXTS = st.text("ab 中文/", max_size=60)


@given(TEXTS, st.integers(4, 30))
def test_a_whole_request_loses_no_character_to_wrapping(text, width):
    lines = list(verbatim(text, width))
    assert "".join(part for line in lines for part, _ in line[1:]) == text
    assert max(map(width_of, lines)) <= width


@given(st.lists(TEXTS, max_size=4), st.integers(0, 40))
def test_a_fitted_line_has_exactly_its_width(texts, width):
    assert width_of(fit([(text, "") for text in texts], width)) == width
