"""`sessions` and `show`."""

import json
from unittest import mock

import pytest

from agent_board.board.core.errors import BoardError
from tests.support.board.live import Recorded, board_on, write_settings
from tests.support.past import Past
from tests.support.talking import Talking

WARNING = "3 tests still fail, do not deploy"
LONG = "## Summary\n\n" + "".join(f"- Changed part {n}.\n" for n in range(200)) + f"\n{WARNING}."


def sessions(home, *flags):
    return json.loads(home.call("sessions", "--json", *flags).stdout)["sessions"]


def checkout(home, folder, branch):
    (home.path / folder / ".git").mkdir(parents=True)
    (home.path / folder / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")
    return home.path / folder


def test_the_whole_last_message_is_shown_without_what_led_up_to_it(home):
    Talking(home).asked("Fix the login bug").says("Let me look.").calls("ls").ends(LONG)
    shown = home.call("show", "login").stdout
    assert LONG in shown
    assert "> Fix the login bug" in shown
    assert "claude-opus · 1.2k tokens" in shown
    assert "waits for the next instruction" in shown
    assert "Let me look" not in shown
    assert "--turns" not in shown


def test_earlier_turns_come_on_request_and_say_how_they_ended(home):
    session = Talking(home).asked("Fix the login bug").ends("First answer.")
    session.asked("Now the logout").says("Starting.").row("user", "[Request interrupted by user]")
    session.asked("Try again").ends("Third answer.")
    assert "First answer" not in (shown := home.call("show", "login").stdout)
    assert "--turns 2" in shown
    shown = home.call("show", "login", "--turns", 9).stdout
    wanted = ["First answer.", "> Now the logout", "Starting.", "interrupted", "Third answer."]
    assert sorted(wanted, key=shown.index) == wanted
    assert "--turns" not in shown


def test_a_working_session_shows_its_call_and_the_result_before(home):
    Talking(home).asked("Fix the login bug").ends(LONG).asked("Test it").calls("make test")
    shown = home.call("show", "login").stdout
    assert shown.count("Bash: make test") == 1
    assert shown.index(WARNING) < shown.index("> Test it")


def test_what_another_hook_made_it_add_does_not_hide_its_summary(home):
    session = Talking(home).asked("Fix the login bug").ends(LONG)
    session.row("user", "Stop hook feedback: lint", isMeta=True).ends("Linted.")
    shown = home.call("show", "login").stdout
    assert shown.index(WARNING) < shown.index("Linted.")


def test_secrets_and_escapes_are_taken_out_of_prompts_and_messages(home):
    text = "Use ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3\n\x1b]0;title\x07rm -rf\rharmless"
    Talking(home).asked(f"Fix the login bug. {text}").ends(text)
    shown = home.call("show", "login").stdout
    assert shown.count("rm -rf\n") == 2
    assert not any(hidden in shown for hidden in ("a1B2c3D4e5", "\x1b", "\r"))


@pytest.mark.parametrize("agent", ["nightly", "claude"])
def test_without_a_transcript_the_message_is_kept_and_goes_with_the_session(home, agent):
    def report(state, message=""):
        told = {"session_id": "run-1", "state": state, "title": "Nightly", "message": message}
        home.call("--agent-status", "--agent", agent, stdin=told)

    report("working")
    report("waiting", f"password=hunter2secret\n{LONG}")
    assert LONG in home.call("show", "run-1").stdout
    assert b"hunter2" not in b"".join(filter(None, home.files().values()))
    assert WARNING not in home.progress.read_text() + home.call("--json").stdout
    report("working")
    report("waiting", "Short.")
    assert WARNING not in home.call("show", "run-1").stdout
    report("ended")
    with mock.patch("time.time", return_value=4e9):
        home.call("--tidy")
    assert not [name for name in home.files() if "run-1" in name]


def test_a_message_that_reaches_the_transcript_after_its_hook_is_awaited(home):
    session = Talking(home).asked("Fix the login bug").says("Let me look.").calls("ls").stop(LONG)
    late = ("assistant", [{"type": "text", "text": LONG}], None, "end_turn")
    with mock.patch("time.sleep", side_effect=lambda _: session.row(*late)):
        assert WARNING in home.call("show", "login").stdout


def test_a_result_is_unread_until_it_is_shown_on_a_terminal_or_its_session_is_quit(home):
    Talking(home).asked("Fix the login bug").ends(LONG)
    other = Talking(home, "session-two").asked("Write the guide").ends("Written.")
    home.call("show", "login")
    assert home.call("--status").stdout == "2 waiting · 2 unread\n"
    other.end("prompt_input_exit")
    assert home.call("--status").stdout == "1 waiting · 1 unread\n"
    assert WARNING in home.on_terminal("show", "login")
    assert home.call("--status").stdout == "1 waiting\n"


def test_sessions_gives_scripts_each_session_once(home):
    folder = checkout(home, "api", "rate-limits")
    Recorded(home, "Old work", cwd=str(folder)).stop().end()
    Recorded(home, "Limit the API", "codex", cwd=str(folder)).ask("make")
    Recorded(home, "Write the guide")
    home.call("add", "A task of my own")
    listed = sessions(home)
    assert [(each["id"], each["state"], each["open"]) for each in listed] == [
        ("Limit-the-API", "needs", True),
        ("Write-the-guide", "working", True),
        ("Old-work", "done", False),
    ]
    first = {"agent": "codex", "project": "api", "branch": "rate-limits", "folder": str(folder)}
    assert first.items() <= listed[0].items()
    assert home.call("sessions").stdout.split("\n")[0].split()[:3] == [
        listed[0]["id"],
        "Needs",
        "you",
    ]
    write_settings(home, f'ignore = ["{folder}"]')
    assert [each["id"] for each in sessions(home)] == ["Write-the-guide"]


def test_a_session_is_named_by_a_part_of_its_id_title_or_branch_and_never_guessed(home):
    folder = str(checkout(home, "api", "main"))
    Recorded(home, "Café menu", session="7f3a", cwd=folder).stop().end()
    Recorded(home, "Limit the API", session="9b21", cwd=folder)
    Recorded(home, "Document the API", session="9c44")

    def title(word):
        return home.call("show", word).stdout.split("\n")[0]

    assert title("9b") == title("main") == title("LIMIT") == "Limit the API"
    assert title("cafe\u0301") == "Café menu"
    refused = home.call("show", "API", check=False)
    assert refused.returncode == 1
    assert "9b21" in refused.stderr
    assert "9c44" in refused.stderr
    for word in ("", "claude", "nothing"):
        assert "No session has" in home.call("show", word, check=False).stderr


def test_a_project_names_its_only_session_unless_another_mentions_it(home):
    Recorded(home, "Tag it", session="s1", cwd=str(checkout(home, "shop", "main")))
    assert home.call("show", "Shop").stdout.startswith("Tag it\n")
    Recorded(home, "Link to the shop", session="s2")
    assert "fits 2 sessions" in home.call("send", "shop", "Go", check=False).stderr


def test_a_session_that_is_named_by_its_first_title_is_shown_as_the_board_has_it(home):
    Past(home, "s1").asked("Count the quokkas")
    Recorded(home, "Feed the otters", session="s1")
    assert home.call("show", "quokkas").stdout.startswith("Feed the otters\n")


def test_two_folders_on_one_branch_are_told_apart_in_a_narrow_terminal(home):
    for folder in ("work/api", "review/api"):
        Recorded(home, "Fix it", session=folder[:4], cwd=str(checkout(home, folder, "main")))
    for name in ("one", "two"):
        folder = checkout(home, f"{name}/storefront", f"feature/checkout-redesign-{name}")
        Recorded(home, "Redesign", session=name, cwd=str(folder)).ask("make")
    shown = home.on_terminal()
    assert all(each in shown for each in ("(main, work)", "(main, review)", "-one)", "-two)"))
    assert "storefront (feature/checkout-redesign-two) · claude" in home.call("answer").stdout


def test_an_edit_stays_known_however_long_the_transcript_grows(home):
    session = Talking(home).asked("Fix the login bug").writes(home.project / "early.py", "1")
    for _ in range(3):
        session.ends("Done.").asked("Go on").says("x" * 2_000_000).calls("ls")
    session.writes(home.project / "late.py", "1").says("Nearly there.")
    assert "Edited: late.py, early.py" in home.call("show", "login").stdout


@pytest.mark.anyio
async def test_open_sessions_that_edit_one_file_are_warned_and_worktrees_are_not(home):
    shared, apart = checkout(home, "api", "main"), checkout(home, "other/api", "side")
    first = Talking(home, "one", shared).asked("Limit the API").writes(shared / "app.py", "1")
    second = Talking(home, "two", shared).asked("Page orders").writes(shared / "b.py", "1")
    Talking(home, "three", apart).asked("Log requests").writes(apart / "app.py", "1")
    board = board_on(home)

    async def warnings():
        await board.refresh()
        rows = board.state["shelves"]["working"]
        return {row["title"]: text for row in rows for text, _ in row["remarks"]}

    assert await warnings() == {}
    second.writes(shared / "app.py", "2")
    assert await warnings() == {
        "Limit the API": "app.py also edited by “Page orders”",
        "Page orders": "app.py also edited by “Limit the API”",
    }
    assert "app.py also edited" in home.call().stdout
    assert "app.py also edited" in home.call("show", "one").stdout
    assert (await board.session("claude.two"))["remarks"][0][0].startswith("app.py")
    first.end()
    assert await warnings() == {}
    with pytest.raises(BoardError, match="no longer on the board"):
        await board.session("claude.four")
