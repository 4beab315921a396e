"""`search`: what it covers, how it matches, and what can be done with a hit."""

import time

import pytest

from agent_board.board.editing.tidy import tidy
from agent_board.hooks.agents.shared.catching_up import observe
from tests.support.board.live import write_settings
from tests.support.drive import Session
from tests.support.past import MARCH, Past, hits, ids, index_of
from tests.support.repository import Repository
from tests.support.transcripts import lines_of

SECRET = "ghp_" + "a1B2c3D4e5" * 4


def test_prompts_final_messages_and_edited_files_are_found_and_nothing_else_is(home):
    session = Past(home).asked("Repair the checkout").says("Peeking first.")
    session.runs("grep kumquat", "persimmon").creates("src/basket.py", "tangerine")
    Past(home, subagent="agent-1").asked("Delegated errand").says("Errand finished.")
    session.says("It rounds the totals now.")
    found = {word: hits(home, word) for word in ("CHECKOUT", "rounds", "basket.p")}
    assert [(hit["found"], hit["excerpt"]) for (hit,) in found.values()] == [
        ("prompt", "Repair the checkout"),
        ("message", "It rounds the totals now."),
        ("file", "src/basket.py"),
    ]
    for word in ("peeking", "kumquat", "persimmon", "tangerine", "errand"):
        assert ids(home, word) == []


def test_a_long_edit_and_a_message_on_several_rows(home):
    session = Past(home).asked("Go").creates("large.py", "pass\n" * 9000)
    session.answers({"type": "thinking", "thinking": "Hmm"}, request="one")
    session.says("First half.", request="one").says("Second half.", request="one")
    assert [ids(home, word) for word in ("large.py", "first", "second")] == [["old-one"]] * 3


def test_a_progress_file_that_cannot_be_read_costs_a_notice(home):
    Past(home).asked("Feed the quokka")
    home.write_progress(b"\xff\xfe")
    printed = home.call("search", "quokka").stdout
    assert ("UTF-8" in printed, "1 match" in printed) == (True, True)


def test_a_message_stops_being_the_last_when_its_turn_goes_on(home):
    session = Past(home).asked("Go").says("Peeking first.")
    assert ids(home, "peeking") == ["old-one"]
    session.runs("ls", "").says("Finished.").asked("Thanks").says("Welcome.")
    assert [ids(home, word) for word in ("peeking", "finished")] == [[], ["old-one"]]


def test_each_word_may_be_anywhere_in_the_session_and_the_newest_comes_first(home):
    Past(home, "older").asked("Login fails").says("Fixed the cookie.")
    Past(home, "newer", at=MARCH + 99).asked("Login is slow").says("Added a cache.")
    assert ids(home, "login") == ["newer", "older"]
    assert ids(home, "cookie", "login", "main") == ["older"]
    assert ids(home, "cookie", "cache") == []
    assert "The newest 1 of 2 matches" in home.call("search", "login", "--limit", "1").stdout


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("請修正登入頁面的錯誤", "登入"),
        ("請修正登入頁面的錯誤", "錯"),
        ("請修正ＡＰＩ．ｖ２的錯誤", "api.v2"),
        ("請修正API的錯誤", "ａｐｉ"),
        ("改用 React 重寫", "用React"),
        ("the cafe\u0301 menu", "CAF\u00c9"),
        ("the caf\u00e9 menu", "cafe\u0301"),
        ('use NOT "quoted" OR (a*b) -x', '"quoted" OR (a*b) NOT'),
        ("a rounding error in 登入", '"rounding error" 「登入」'),
        ("100% of c++", "100% c++"),
    ],
)
def test_a_query_is_plain_text_in_any_script(home, text, query):
    Past(home).asked(text)
    Past(home, "other").asked("100 other things")
    home.write_progress(f"## Home\n### Chore\n> {text}\n- [ ] Do it\n")
    assert [hit["source"] for hit in hits(home, query)] == ["board", "transcript"]


def test_secrets_are_neither_kept_nor_found_and_control_characters_are_not_printed(home):
    Past(home).asked(f"Deploy with {SECRET} \x1b[31mnow").says(f"I used {SECRET}")
    home.write_progress(f"## Home\n### Deploy\n> {SECRET}\n- [ ] Do it\n")
    printed = home.call("search", "deploy").stdout
    assert "Deploy with ••• now" in printed
    assert hits(home, SECRET[:14]) == []
    assert SECRET[4:14].lower().encode() not in index_of(home).read_bytes().lower()


def test_tasks_the_archive_and_the_journal_are_searched_and_each_task_is_one_hit(home):
    home.write_progress("## Home\n### Bicycle\n- [ ] Order pads — from the shop\n")
    home.progress.with_name("progress-archive-2025-01.md").write_text(
        "## Home · 2025-01-05\n### Garden\n- [x] Shop for seeds\n"
    )
    home.progress.with_name("progress-journal-2025-01.md").write_text(
        "- 2025-01-05 10:00 · Home · Garden · Shop for seeds\n"
        "- 2025-01-02 10:00 · Work · Tidy up · Close the shop\n"
    )
    assert [(hit["source"], hit["title"]) for hit in hits(home, "shop")] == [
        ("board", "Bicycle"),
        ("archive", "Garden"),
        ("journal", "Tidy up"),
    ]
    assert [hit["title"] for hit in hits(home, "shop", "--project", "work")] == ["Tidy up"]


def test_a_session_on_the_board_is_one_hit_under_its_title(home):
    Past(home).asked("Tune the parser").says("The parser has a quokka.")
    Session(home, session_id="old-one").prompt("Tune the parser").report("Parser work")
    for word in ("parser", "quokka"):
        (hit,) = hits(home, word)
        assert (hit["source"], hit["title"], hit["actions"]) == ("board", "Parser work", ["open"])


def test_an_archived_task_keeps_its_folder_and_branch_and_stays_out_once_ignored(home):
    Repository(home).commit({"a": "a"})
    (home.project / ".git/HEAD").write_text("ref: refs/heads/fix/登入\n")
    Session(home).prompt("Repair the lantern").stop().end("prompt_input_exit")
    assert tidy(home.paths, time.time() + 9 * 86400, hand_kept=True, observe=observe) == 1
    (home.project / ".git/HEAD").write_text("ref: refs/heads/main\n")
    (hit,) = hits(home, "lantern")
    assert (hit["source"], hit["folder"], hit["branch"]) == ("archive", "~/project", "fix/登入")
    assert (hit["id"], hit["actions"]) == ("session-one", ["resume"])
    write_settings(home, 'ignore = ["project"]')
    assert hits(home, "lantern") == []


def test_an_archived_task_offers_no_resume_once_its_transcript_is_deleted(home):
    Session(home).prompt("Repair the lantern").stop().end("prompt_input_exit")
    past = Past(home, "session-one").asked("Repair the lantern")
    tidy(home.paths, time.time() + 9 * 86400, observe=observe)
    assert [hit["actions"] for hit in hits(home, "lantern")] == [["open", "resume"]]
    past.path.unlink()
    assert [hit["actions"] for hit in hits(home, "lantern")] == [[]]


def test_a_session_is_found_by_a_name_that_is_kept_beside_its_transcript(home):
    thread = "01a2d5f4-0313-7332-a5cb-e0af734fefd9"
    rollout = home.path / f".codex/sessions/2026/03/20/rollout-2026-03-20T12-00-00-{thread}.jsonl"
    events = home.path / ".copilot/session-state/pilot/events.jsonl"
    for path, row in (
        (rollout, {"type": "session_meta", "payload": {"id": thread, "cwd": "/p"}}),
        (events, {"type": "session.start", "data": {"context": {"cwd": "/p"}}}),
    ):
        path.parent.mkdir(parents=True)
        path.write_bytes(lines_of([row]))
    others = [{"id": f"{number}", "thread_name": "x" * 100} for number in range(1000)]
    for name in ("Lantern", "Candle"):  # A renaming leaves the transcript as it is.
        with (home.path / ".codex/session_index.jsonl").open("ab") as file:
            file.write(lines_of([{"id": thread, "thread_name": name}, {"id": []}, *others]))
        events.with_name("workspace.yaml").write_text(f"name: {name}\nuser_named: true\n")
        assert sorted(ids(home, name)) == [thread, "pilot"]
    assert ids(home, "lantern") == []


def test_a_folder_that_is_ignored_later_leaves_history_and_the_journals_hits(home):
    def traces():
        board = home.board("--days", "7")
        return list(map(len, (hits(home, "lawyers"), board["finished"], board["doneToday"])))

    session = Session(home).report("Merger", "- [x] Call the lawyers", "- [ ] Sign")
    session.report("Merger", "- [x] Sign").end()  # Only the journal has the first step now.
    assert traces() == [1, 1, 1]
    write_settings(home, 'ignore = ["project"]')
    assert traces() == [0, 0, 0]
    assert tidy(home.paths, time.time() + 9 * 86400, observe=observe) == 1
    assert traces()[:2] == [0, 0]
    write_settings(home, "")
    assert traces() == [1, 1, 1]


def test_a_session_that_the_board_never_had_opens_and_resumes(home):
    Past(home).asked("Write the greeting").creates("hello.txt").says("It greets you.")
    shown = home.call("show", "greeting").stdout
    assert "It greets you." in shown
    assert "It is not on the board. Its transcript ends at 2026-03-20 12:00." in shown
    assert "+hello" in home.call("diff", "old-o").stdout
    assert (
        home.call("resume", "old-one").stdout == f"cd {home.project} && claude --resume old-one\n"
    )
    assert home.call("show", "nonsense", check=False).returncode == 1
    assert not home.progress.exists()


@pytest.mark.parametrize("query", [" ", " ".join(map(str, range(31))), "x" * 2001])
def test_an_empty_or_huge_query_is_refused(home, query):
    assert home.call("search", query, check=False).returncode == 1
    assert not index_of(home).exists()
