"""What the board says about a session, by its hooks."""

import json
import os
import shutil
import subprocess

import pytest

from agent_board.hooks.recording.recorder import record
from tests.support.drive import Session, journal, titles
from tests.support.installed import outline
from tests.support.sandbox import PROGRAM, need

SHELL = {"id": "build", "type": "shell", "status": "running"}


SUBAGENT = {"id": "child", "type": "subagent", "status": "running"}
WORKFLOW = {"id": "w", "type": "workflow"}
CHILD = {"agent_id": "child"}

# What follows a first prompt, and the board that it leaves.
RULES = {
    "resuming a killed session does not bring its turn or dialog back": (
        lambda s: s.ask().fire("SessionStart", source="resume"),
        "w",
    ),
    "a subagent's dialog outlives its parent's results and turn": (
        lambda s: s.ask(**CHILD).fire("PostToolBatch").stop(background_tasks=[SUBAGENT]),
        "?",
    ),
    "a subagent's own result closes its dialog": (
        lambda s: (
            s.ask(**CHILD)
            .fire("PostToolBatch")
            .stop(background_tasks=[SUBAGENT])
            .fire("PostToolBatch", **CHILD)
        ),
        "W",
    ),
    "a subagent's result leaves its parent's dialog open": (
        lambda s: s.ask().fire("PostToolBatch", **CHILD).fire("SubagentStop", **CHILD),
        "?",
    ),
    "a session that ends while subagents run is stopped, not done": (
        lambda s: s.stop(background_tasks=[SUBAGENT]).end(),
        "S",
    ),
    "a subagent's late event does not reopen an ended session": (
        lambda s: s.stop().end().fire("PostToolBatch", **CHILD).ask(**CHILD),
        "D",
    ),
    "the dialog of a workflow's agent outlives the turn": (
        lambda s: s.ask(**CHILD).stop(background_tasks=[WORKFLOW]),
        "?",
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_events_leave_the_right_board(home, rule):
    events, expected = RULES[rule]
    events(Session(home).prompt())
    assert outline(home.board()) == expected


@pytest.mark.parametrize(
    ("prompts", "title"),
    [
        (["Fix the login bug", "Now add a test"], "Fix the login bug"),
        (["continue", "ok, go on please", "Fix the login bug"], "Fix the login bug"),
        (["continue", "yes"], "continue"),
        (["继续", "好的", "修好登入頁"], "修好登入頁"),
        (["<ide_opened_file>a.py is open</ide_opened_file>\nRename the class"], "Rename the class"),
        (["2026-03-10 11:02:11 ERROR boom\nWhy does this happen?"], "Why does this happen?"),
        (["TypeError: x is not a function", "Make it stop"], "Make it stop"),
        (["```\nnot this line\n```\n# Speed up the build\nDetails follow."], "Speed up the build"),
        (["hi", "Почини страницу входа"], "Почини страницу входа"),
    ],
)
def test_the_title_is_the_first_substantial_prompt(home, prompts, title):
    session = Session(home)
    for prompt in prompts:
        session.prompt(prompt)
    assert titles(home.board()["working"]) == [title]


def test_a_reported_title_outranks_the_agents_name_which_outranks_the_prompt(home):
    session = Session(home, "codex").prompt()
    (home.path / ".codex").mkdir()
    index = home.path / ".codex/session_index.jsonl"
    index.write_text(f'{{"id":"{session.id}","thread_name":"Login repair"}}\n')
    session.stop()
    assert titles(home.board()["waiting"]) == ["Login repair"]
    session.report("Mend the login").stop()
    assert titles(home.board()["waiting"]) == ["Mend the login"]


def test_sessions_whose_ids_start_alike_or_differ_only_by_agent_are_separate(home):
    for agent, session_id in [
        ("codex", "01a2d5c5-1"),
        ("codex", "01a2d5c5-2"),
        ("claude", "01a2d5c5-1"),
    ]:
        Session(home, agent, session_id).prompt()
    assert outline(home.board()) == "WWW"


def test_a_session_id_is_never_used_as_a_path(home):
    Session(home, session_id="../../../../escaped 中文").prompt()
    assert outline(home.board()) == "W"
    assert not [name for name in home.files() if "escaped" in name]


def test_a_headless_run_that_resumes_a_live_session_does_not_end_it(home):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as terminal:
        env = {"CLAUDE_PID": str(terminal.pid), "CLAUDE_CODE_SESSION_ATTENDED": "1"}
        Session(home, env=env).prompt().stop()
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as guest:
            env = {"CLAUDE_PID": str(guest.pid), "CLAUDE_CODE_SESSION_ATTENDED": "0"}
            Session(home, env=env).fire("SessionStart", source="resume").prompt().stop().end()
        assert outline(home.board()) == "w"


def test_an_offer_is_no_card_and_shows_in_the_text_board(home):
    Session(home).prompt().stop("The fix is in and tests pass. Want me to also update the docs?")
    assert outline(home.board()) == "w"
    text = home.call().stdout
    assert "Want me to also update the docs?" in text
    assert "ready to review" in text


def test_background_work_does_not_answer_a_question(home):
    session = Session(home).prompt().stop("Which port should I use?", background_tasks=[SHELL])
    session.prompt("<task-notification>\n<task-id>build</task-id>").fire("PostToolBatch")
    session.stop("The build finished.", background_tasks=[])
    assert [card["text"] for card in home.board()["needs"]] == ["Which port should I use?"]
    session.prompt("8080")
    assert outline(home.board()) == "W"


def test_a_turn_with_background_work_is_not_ready_to_review(home):
    Session(home).prompt().stop(background_tasks=[SHELL])
    text = home.call().stdout
    assert "1 in the background" in text
    assert "ready to review" not in text


def test_codex_pairs_each_result_with_its_own_request(home):
    session = Session(home, "codex").prompt().ask("make one").ask("make two")
    session.fire("PostToolUse", tool_name="Bash", tool_input={"command": "make one"})
    assert [card["text"] for card in home.board()["needs"]] == ["Allow Bash? make two"]


def test_each_question_of_a_dialog_is_a_card_and_an_asynchronous_one_outlives_the_turn(home):
    questions = [{"title": "Which database?", "options": ["A", "B"]}, {"title": "Which port?"}]
    session = Session(home, "codex").prompt()
    session.fire(
        "PostToolUse", tool_name="request_user_input_async", tool_input={"questions": questions}
    )
    session.stop("Which database should I use?")
    assert [card["options"] for card in home.board()["needs"]] == [["A", "B"], []]
    tag = "send_user_message_question_reply"
    session.prompt(f'<{tag}>\n[{{"answer":"A","question":"Which database?"}}]\n</{tag}>')
    assert [card["text"] for card in home.board()["needs"]] == ["Which port?"]


def test_a_patch_request_names_its_files_and_stores_no_content_outside_requests(home):
    patch = (
        "*** Begin Patch\n*** Add File: a.txt\n+private line\n*** Delete File: b.txt\n*** End Patch"
    )
    session = Session(home, "codex").prompt()
    session.fire("PermissionRequest", tool_name="apply_patch", tool_input={"command": patch})
    assert home.board()["needs"][0]["text"] == "Allow apply_patch? a.txt, b.txt"
    holders = [name for name, data in home.files().items() if data and b"private line" in data]
    assert len(holders) == 1
    assert "progress-requests/" in holders[0]
    session.fire("PostToolUse", tool_name="apply_patch", tool_input={"command": patch + "\n"})
    assert not [data for data in home.files().values() if data and b"private line" in data]


def test_a_denied_action_shows_until_the_next_prompt(home):
    session = (
        Session(home).prompt().ask("rm -r build").fire("Interrupt", reason="permission_denied")
    )
    assert "denied: rm -r build" in home.call().stdout
    session.prompt()
    assert "denied" not in home.call().stdout


def test_a_denial_outlasts_its_reason_from_the_board_but_not_the_next_instruction(home):
    session = Session(home).prompt()
    session.fire("PermissionDenied", tool_name="Bash", tool_input={"command": "rm -r build"})
    session.prompt("[agent-board 0123abcd] Keep the build")
    assert "denied: " in home.call().stdout
    session.stop().prompt("[agent-board 4567abcd] Now write the manual")
    assert "denied" not in home.call().stdout


def test_task_tools_change_one_step_at_a_time(home):
    session = Session(home).prompt()
    for number, subject in enumerate(["Read", "Write", "Polish"], 1):
        response = {"task": {"id": str(number)}}
        session.fire(
            "PostToolUse",
            tool_name="TaskCreate",
            tool_input={"subject": subject},
            tool_response=response,
        )
    for change in (
        {"taskId": "1", "status": "completed"},
        {"taskId": "3", "status": "deleted"},
        {"taskId": "2", "subject": "Write it"},
    ):
        session.fire(
            "PostToolUse",
            tool_name="TaskUpdate",
            tool_input=change,
            tool_response={"success": True},
        )
    (row,) = home.board()["working"]
    assert (row["step"], row["done"], row["total"]) == ("Write it", 1, 2)


def test_a_new_plan_after_a_finished_one_and_a_new_prompt_is_a_new_task(home):
    def plan(content, status):
        session.fire(
            "PostToolUse",
            tool_name="TodoWrite",
            tool_input={"todos": [{"content": content, "status": status}]},
        )

    session = Session(home).prompt()
    plan("Mend it", "completed")
    session.stop().prompt("Write the release notes")
    plan("Draft them", "in_progress")
    board = home.board()
    assert titles(board["doneRecently"]) == ["Fix the login bug"]
    assert titles(board["working"]) == ["Write the release notes"]


def test_a_task_without_steps_gets_one_journal_line_however_often_it_is_resumed(home):
    session = Session(home).prompt().stop().end()
    session.fire("SessionStart", source="resume").prompt("One more thing").stop().end()
    assert journal(home) == ["project · Fix the login bug · Fix the login bug"]
    assert outline(home.board()) == "D"


def test_worktrees_and_subfolders_are_grouped_under_their_repository(home):
    repository = home.path / "code/lantern"
    (repository / "src").mkdir(parents=True)
    program = need(shutil.which("git"), "git is not installed")
    git = [program, "-c", "user.name=x", "-c", "user.email=x@example.com", "-C", repository]
    tree = home.path / "trees/fix"
    for args in (
        ["init", "-b", "trunk"],
        ["commit", "--allow-empty", "-m", "x"],
        ["worktree", "add", "-b", "fix/flicker", tree],
    ):
        subprocess.run([*git, *args], env=home.env, check=True, capture_output=True)
    Session(home, session_id="a", cwd=repository / "src").prompt()
    Session(home, session_id="b", cwd=tree).prompt()
    assert [row["project"] for row in home.board()["working"]] == ["lantern", "lantern"]
    text = home.call().stdout
    assert "lantern (trunk)" in text
    assert "lantern (fix/flicker)" in text


def test_a_session_stays_in_its_project_when_its_shell_changes_folder(home):
    session = Session(home).prompt()
    session.cwd = "/var/log"
    session.stop()
    assert home.board()["waiting"][0]["project"] == "project"


def test_a_script_reports_its_state_under_any_name(home):
    outlines = []
    for state in ("working", "waiting", "ended"):
        status = {
            "session_id": "nightly",
            "cwd": "/srv/backups",
            "state": state,
            "title": "Back up",
        }
        home.call("--agent-status", "--agent", "Cron", stdin=status)
        outlines.append(outline(home.board()))
    assert outlines == ["W", "w", "D"]
    assert home.board()["doneToday"] == ["backups · Back up"]
    assert home.board()["doneRecently"][0]["agent"] == "cron"


def test_a_follow_up_that_is_cut_off_is_not_done_though_the_steps_were(home):
    session = Session(home).prompt().report("Fix login", "- [x] a").stop()
    session.prompt("Now migrate the database").fire("Interrupt")
    assert outline(home.board()) == "w"
    session.end()
    board = home.board("--days")
    assert (outline(board), titles(board["finished"])) == ("S", ["Fix login"])


def test_each_run_of_a_script_is_a_task_of_its_own(home):
    for state in ("working", "waiting", "ended") * 2:
        home.call(
            "--agent-status", stdin={"session_id": "cron", "state": state, "title": "Back up"}
        )
    assert (outline(home.board()), len(journal(home))) == ("DD", 2)


@pytest.mark.parametrize(("entry_point", "expected"), [("cli", "?"), ("sdk-cli", "W")])
def test_an_unattended_claude_raises_a_card_unless_it_is_headless(home, entry_point, expected):
    env = {"CLAUDE_CODE_SESSION_ATTENDED": "0", "CLAUDE_CODE_ENTRYPOINT": entry_point}
    Session(home, env=env).prompt().ask()
    assert outline(home.board()) == expected


@pytest.mark.parametrize(
    ("args", "expected"), [("-c k=v review", "W"), ("-m M e", "W"), ("-C exec", "?")]
)
def test_codex_is_headless_by_its_subcommand_whatever_options_come_first(home, args, expected):
    payload = {
        "hook_event_name": "PermissionRequest",
        "session_id": "s",
        "tool_name": "write_stdin",
    }
    Session(home, "codex", "s").prompt()
    script = f"'{PROGRAM}' --codex-event; '{PROGRAM}' --json; true"
    # A shell under Codex's name, whose own flags hold no word that could pass for a subcommand.
    done = subprocess.run(
        ["codex", "-c", script, *args.split()],
        executable="/bin/sh",
        input=json.dumps({**payload, "tool_input": {"chars": "yes"}}).encode(),
        env=home.env,
        capture_output=True,
    )
    board = json.loads(done.stdout)
    assert outline(board) == expected
    assert all(card["text"] == "Allow write_stdin? yes" for card in board["needs"])


def test_a_start_that_arrives_after_its_own_first_prompt_cuts_off_no_turn(home):
    for kind in ("prompt", "start"):
        event = {"kind": kind, "session": "s", "pid": os.getpid(), "text": "Fix the build"}
        record(home.paths, "copilot", event)
    assert titles(home.board()["working"]) == ["Fix the build"]
