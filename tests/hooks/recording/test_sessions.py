"""What the board says about a session, by its hooks."""

import json
import shutil
import subprocess

import pytest

from agent_board.board.core.times import DAY, HOUR, MINUTE
from tests.support.drive import Session, board_after, journal, titles
from tests.support.installed import outline
from tests.support.sandbox import PROGRAM, need

SUBAGENT = {"id": "child", "type": "subagent", "status": "running"}
SHELL = {"id": "build", "type": "shell", "status": "running"}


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


def test_a_silent_turn_stops_working_after_30_minutes_and_is_over_after_12_hours(home):
    Session(home).prompt()
    delays = (29 * MINUTE, 31 * MINUTE, 11 * HOUR, 13 * HOUR)
    assert [outline(board_after(home, delay)) for delay in delays] == ["W", "w", "w", "S"]


def test_a_turn_that_ended_is_done_once_the_session_is_over_and_for_7_days(home):
    Session(home).prompt().stop()
    delays = (HOUR, 13 * HOUR, 6.9 * DAY, 7.1 * DAY)
    assert [outline(board_after(home, delay)) for delay in delays] == ["w", "D", "D", "-"]


def test_a_live_process_keeps_a_session_open_and_a_dead_one_ends_it_at_once(home):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as agent:
        Session(home, env={"CLAUDE_PID": str(agent.pid)}).prompt().ask()
        assert outline(board_after(home, 5 * DAY)) == "?"
    assert outline(home.board()) == "S"


def test_a_headless_run_that_resumes_a_live_session_does_not_end_it(home):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as terminal:
        env = {"CLAUDE_PID": str(terminal.pid), "CLAUDE_CODE_SESSION_ATTENDED": "1"}
        Session(home, env=env).prompt().stop()
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as guest:
            env = {"CLAUDE_PID": str(guest.pid), "CLAUDE_CODE_SESSION_ATTENDED": "0"}
            Session(home, env=env).fire("SessionStart", source="resume").prompt().stop().end()
        assert outline(home.board()) == "w"


def test_resuming_a_killed_session_does_not_bring_its_turn_or_dialog_back(home):
    Session(home).prompt().ask().fire("SessionStart", source="resume")
    assert outline(home.board()) == "w"


@pytest.mark.parametrize("ending", ["question", "error"])
def test_a_card_outlives_a_closed_terminal_by_3_days_but_not_a_deliberate_exit(home, ending):
    for session_id, reason in (
        ("closed", "other"),
        ("left", "prompt_input_exit"),
        ("cleared", "clear"),
    ):
        session = Session(home, session_id=session_id).prompt(f"Work on {session_id}")
        if ending == "question":
            session.stop("Which port should I use?")
        else:
            session.fire("StopFailure", error="rate_limit")
        session.end(reason)
    assert [card["task"] for card in board_after(home, 2.9 * DAY)["needs"]] == ["Work on closed"]
    assert board_after(home, 3.1 * DAY)["needs"] == []


def test_an_offer_is_no_card_and_shows_in_the_text_board(home):
    Session(home).prompt().stop("The fix is in and tests pass. Want me to also update the docs?")
    assert outline(home.board()) == "w"
    text = home.run().stdout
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
    text = home.run().stdout
    assert "1 in the background" in text
    assert "ready to review" not in text


def test_a_subagents_dialog_outlives_its_parents_results_and_turn(home):
    session = Session(home).prompt().ask(agent_id="child").fire("PostToolBatch")
    session.stop(background_tasks=[SUBAGENT])
    assert outline(home.board()) == "?"
    session.fire("PostToolBatch", agent_id="child")
    assert outline(home.board()) == "W"


def test_a_subagents_result_leaves_its_parents_dialog_open(home):
    session = Session(home).prompt().ask().fire("PostToolBatch", agent_id="child")
    session.fire("SubagentStop", agent_id="child")
    assert outline(home.board()) == "?"


def test_a_session_that_ends_while_subagents_run_is_stopped_not_done(home):
    Session(home).prompt().stop(background_tasks=[SUBAGENT]).end()
    assert outline(home.board()) == "S"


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
    assert "denied: rm -r build" in home.run().stdout
    session.prompt()
    assert "denied" not in home.run().stdout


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
    text = home.run().stdout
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
        home.run("--agent-status", "--agent", "Cron", stdin=status)
        outlines.append(outline(home.board()))
    assert outlines == ["W", "w", "D"]
    assert home.board()["doneToday"] == ["backups · Back up: Back up"]
    assert home.board()["doneRecently"][0]["agent"] == "cron"


def test_a_follow_up_that_is_cut_off_is_not_done_though_the_steps_were(home):
    session = Session(home).prompt().report("Fix login", "- [x] a").stop()
    session.prompt("Now migrate the database").fire("Interrupt")
    assert outline(home.board()) == "w"
    session.end()
    board = home.board("--days")
    assert (outline(board), titles(board["finished"])) == ("S", ["Fix login"])


def test_a_subagents_late_event_does_not_reopen_an_ended_session(home):
    Session(home).prompt().stop().end().fire("PostToolBatch", agent_id="child").ask(
        agent_id="child"
    )
    assert outline(home.board()) == "D"


def test_each_run_of_a_script_is_a_task_of_its_own(home):
    for state in ("working", "waiting", "ended") * 2:
        home.run("--agent-status", stdin={"session_id": "cron", "state": state, "title": "Back up"})
    assert (outline(home.board()), len(journal(home))) == ("DD", 2)


def test_a_question_that_nobody_answered_leaves_its_task_stopped_not_done(home):
    Session(home).prompt().stop("Which port should I use?").end()
    assert outline(board_after(home, 4 * DAY)) == "S"


@pytest.mark.parametrize(("entry_point", "expected"), [("cli", "?"), ("sdk-cli", "W")])
def test_an_unattended_claude_raises_a_card_unless_it_is_headless(home, entry_point, expected):
    env = {"CLAUDE_CODE_SESSION_ATTENDED": "0", "CLAUDE_CODE_ENTRYPOINT": entry_point}
    Session(home, env=env).prompt().ask()
    assert outline(home.board()) == expected


def test_the_dialog_of_a_workflows_agent_outlives_the_turn(home):
    Session(home).prompt().ask(agent_id="child").stop(
        background_tasks=[{"id": "w", "type": "workflow"}]
    )
    assert outline(home.board()) == "?"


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
