"""A session's screen: reading it, and directing it through real waiting hooks."""

import subprocess

import pytest
from textual.events import Paste

from tests.support.board.attended import Attended, decision, printed
from tests.support.board.live import Recorded, until
from tests.support.board.watcher import watch

pytestmark = pytest.mark.anyio

LONG = "".join(f"- Checked part {n}\n" for n in range(60)) + "\n**3 tests fail, do not deploy.**"


@pytest.fixture
def session(home, processes):
    return Attended(home, "one")


async def test_the_board_shows_the_start_of_a_result_as_markdown_and_leaves_it_unread(
    home, session
):
    session.stop(LONG * 2)
    async with watch(home, (130, 150)) as person:
        await person.sees("Enter shows all of it", "• Checked part 59", "\n …")
        assert person.unread()


async def test_a_result_is_read_only_once_its_end_has_been_shown(home, session):
    session.stop(LONG)
    async with watch(home) as person:
        await person.press("enter")
        await person.sees("❯ Fix the login bug", "• Checked part 0", "more")
        await person.press("space", "escape", "enter")
        await person.sees("Esc back", "• Checked part 0")
        assert person.unread()
        await person.press("G")
        await person.sees("3 tests fail, do not deploy.")
        await until(lambda: not person.unread())
        await person.press("m", "k", "j")
        await person.sees("Marked unread.")
        assert person.unread()


async def test_the_key_for_the_end_does_not_jump_over_the_end_of_the_message(home, session):
    session.stop().prompt("".join(f"Wish {n}\n" for n in range(60))).stop(LONG)
    async with watch(home) as person:
        await person.press("enter")
        await person.sees("Esc back", "• Checked part 0")
        await person.press("G")
        await person.sees("do not deploy")
        await person.press("G")
        await person.sees("Wish 59")


async def test_a_result_that_comes_to_an_unattended_screen_stays_unread_until_a_key(home, session):
    async with watch(home) as person:
        await person.press("enter")
        await person.sees("No message yet.")
        session.stop("It is fixed.")
        await person.sees("It is fixed.", "Waiting")
        await person.board.refresh()
        assert person.unread()
        await person.press("escape")
        await until(lambda: not person.unread())


async def test_a_new_turn_does_not_move_what_is_being_read_or_typed(home, session):
    session.stop(LONG)
    async with watch(home) as person:
        await person.press("enter")
        await person.sees("Checked part 0")
        await person.press("space", "i", *"ha")
        before = person.lines()[3:10]
        session.prompt("Now the docs").stop("The docs are written.")
        await person.sees("There is something newer.")
        await person.press(*"lf")
        assert person.lines()[3:10] == before
        await person.press("escape", "G")
        await person.sees("Draft  half", "do not deploy")
        assert person.unread()
        await person.press("]")
        await person.sees("❯ Now the docs", "The docs are written.")
        await person.press("[")
        await person.sees("Checked part 0", "1 back")
        await person.press("[")
        await person.sees("No earlier turn")


async def test_one_key_goes_through_the_unread_results_and_each_keeps_its_draft(home, session):
    session.stop("The login is fixed.")
    Attended(home, "two", "Write the docs").stop("The docs are written.")
    Attended(home, "three", "Paint the shed").stop("Which colour should it be?")
    assert home.call("--status").stdout == "1 asking · 2 waiting · 2 unread\n"
    async with watch(home) as person:
        await person.press("N")
        await person.sees("The docs are written.")
        await person.press("i", *"for docs", "escape", "N")
        await person.sees("The login is fixed.")
        assert "for docs" not in person.screen()
        await until(lambda: not person.unread())
        await person.press("N")
        await person.sees("No other result is unread.")
        await person.press("escape")
        await until(lambda: "Fix the login bug" in person.selected())
        await person.press("up", "i")
        await person.sees("Next instruction", "for docs")


async def test_a_pasted_instruction_of_several_lines_arrives_whole(home, session):
    session.stop()
    waiter = session.start_hook("Stop", "--await-reply")
    async with watch(home) as person:
        await person.press("enter")
        await person.sees("All fixed.")
        person.app.post_message(Paste("quit\r\tS\x1b"))  # Without `i`, and none of it is a key.
        await person.sees("Next instruction", "quit")
        await until(lambda: person.app.screen.session.controls["send"]["can"])
        await person.press("ctrl+j", *"last", "enter")
        message = await printed(waiter)
        assert message.endswith("quit\n\tS\nlast")
        session.prompt(message)
        await person.sees("Delivered.", "No message yet.")
        assert not any(person.app.view.drafts.values())


async def test_a_queued_instruction_is_taken_back_into_the_draft(home, session):
    session.stop()
    waiter = session.start_hook("Stop", "--await-reply")
    session.prompt("Now the docs")
    listener = session.start_hook("UserPromptSubmit", "--await-reply", prompt="Now the docs")
    async with watch(home) as person:
        await person.press("enter")
        await person.instruct("Drop the tables")
        await person.sees("Queued.", "u take back")
        await person.press("u")
        await person.sees("Draft  Drop the tables", "Taken back.")
    for hook in (waiter, listener):
        hook.stdout.close()


async def test_words_for_a_session_without_a_route_are_kept_and_never_act_as_keys(home):
    Recorded(home, "Elsewhere", agent="gemini").stop()
    async with watch(home) as person:
        await person.press("i", *"quit", "enter")
        await person.sees("has no way to take an instruction", "quit")
        await person.press("escape")
        await person.sees("Draft  quit")


async def test_yes_answers_only_the_question_that_is_shown(home, session):
    session.stop("It is fixed.")
    async with watch(home) as person:
        await person.press("enter")
        await person.sees("It is fixed.")
        session.prompt("Test it").stop("All tests pass. Want me to also open a PR?")
        waiter = session.start_hook("Stop", "--await-reply")
        await person.sees("y yes", "There is something newer.")
        await person.press("y")
        await person.sees("The question is in a newer turn")
        await person.press("]")
        await person.sees("All tests pass.")
        await person.press("y")
        assert (await printed(waiter)).endswith("Yes.")


async def test_a_card_is_answered_from_its_sessions_screen_and_leads_back(home, session):
    async with watch(home) as person:
        await person.press("enter")
        await person.sees("No message yet.")
        hook = session.asks("Bash", command="make release")
        await person.sees("Allow Bash? make release", "Tab answer")
        await person.press("1", "2")
        assert hook.poll() is None
        await person.press("tab")
        await person.sees("│ make release", "1  Allow")
        await person.allow()
        assert await decision(hook) == {"behavior": "allow"}
        await person.sees("❯ Fix the login bug", "Sent.")


async def test_a_stop_is_asked_about_and_spares_a_later_turn(home, session):
    async with watch(home) as person:
        await person.press("S", "S")
        await person.sees("Stop this turn?", "between tool calls")
        session.stop().prompt("Now the docs")
        await person.press("enter")
        await person.sees("Nothing was stopped.")


async def test_a_long_diff_is_shown_by_file_and_to_its_end(home, processes):
    subprocess.run(["git", "init", "-q"], cwd=home.project, env=home.env, check=True)
    session = Attended(home, "one")
    (home.project / "a.txt").write_text("".join(f"line {n}\n" for n in range(1, 5001)))
    (home.project / "b.txt").write_text("[red]word[/] \x1b[2J\n" * 30)
    session.stop()
    async with watch(home) as person:
        await person.press("D")
        await person.sees("2 files", "1 + line 1", "↓ 50")
        await person.press("]", "]")
        await person.sees("━━ b.txt", "[red]word[/] ⟨U+001B⟩[2J")
        await person.press("b")
        await person.sees("5000 + line 5000")
        assert person.unread()


async def test_a_files_status_is_in_the_boards_language(home, processes):
    subprocess.run(["git", "init", "-q"], cwd=home.project, env=home.env, check=True)
    session = Attended(home, "one")
    (home.project / "a.txt").write_text("line\n")
    session.stop()
    async with watch(home, lang="zh-TW") as person:
        await person.press("D")
        await person.sees("━━ a.txt  新增 +1")


async def test_a_session_on_another_machine_is_read_decided_and_directed(home, far, processes):
    session = Attended(far.home, "one")
    hook = session.asks("Bash", command="make release")
    far.follow()
    async with watch(home) as person:
        await person.sees("box:project", "│ make release")
        await person.allow()
        assert await decision(hook) == {"behavior": "allow"}
        session.stop("It is **released**.")
        waiter = session.start_hook("Stop", "--await-reply")
        await until(person.unread)
        await person.press("N")
        await person.sees("❯ Fix the login bug", "It is released.")
        await until(lambda: not person.unread())
        await person.instruct("Announce it")
        assert (await printed(waiter)).endswith("Announce it")
