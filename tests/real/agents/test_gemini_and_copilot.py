"""The real Gemini CLI and Copilot CLI, read through the board."""

import json
import shlex
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest

from agent_board.board.store.sidecars import read_sessions
from agent_board.hooks.agents.shared.registry import resume_command
from tests.support.harness.agents.gemini import Gemini
from tests.support.harness.processes import family, is_alive
from tests.support.harness.reading import expect_board, expect_only
from tests.support.harness.steps import Call, Fail, Hold, McpCall, Say, Shell
from tests.support.harness.terminal import Terminal
from tests.support.sandbox import wait_until

PROMPT = "Fix the date parser"
LONG_COMMAND = "touch began; sleep 600"
ALLOW_ALL = "--yolo"


def report(title):
    return McpCall("board_report", {"title": title, "steps": ["- [x] Reproduce", "- [ ] Repair"]})


def await_our_tools(cli, terminal):
    """The TUIs take prompts before their MCP servers have started."""

    def offered():
        sent = len(cli.model.requests)
        terminal.send("hello")
        wait_until(lambda: len(cli.model.requests) > sent)
        return "board_report" in json.dumps(cli.model.requests[-1].body["tools"])

    wait_until(offered)


def test_a_headless_run_works_finishes_and_resumes_on_one_row(cli, home):
    thinking = Hold(then=Say("The parser is fixed."))
    cli.model.play(Shell("touch made"), thinking)
    run = cli.start(PROMPT, ALLOW_ALL)
    thinking.wait()
    expect_only(home, "working", agent=cli.name, project="project", title=PROMPT)
    thinking.release()
    assert run.wait() == 0
    expect_only(home, "doneRecently", agent=cli.name, title=PROMPT)
    assert (home.project / "made").exists()
    assert cli.model.received("The person follows your work on agent-board")

    (session,) = read_sessions(home.paths)[0]
    assert session["headless"]
    arguments = shlex.split(resume_command(session).partition("&&")[2])[1:]
    cli.model.play(Say("Which date format should I keep?"))
    cli.run("Go on", *arguments)
    assert (
        "Which date format" in expect_board(home, needs=[{}], doneRecently=[])["needs"][0]["text"]
    )


def test_a_headless_api_error_is_a_stuck_card(cli, home):
    cli.model.play(Fail(message="The model is gone"))
    assert cli.start(PROMPT).wait() == 1
    card = expect_only(home, "needs", kind="stuck", agent=cli.name)
    assert card["note"].endswith("The model is gone")


def test_a_run_that_is_piped_its_prompt_in_a_terminal_keeps_its_error_card(system, drive, home):
    gemini = drive(Gemini)
    gemini.connect()
    gemini.model.play(Fail(message="The model is gone"))
    script = 'echo "$1" | "$2"; echo "it ended"; read -r line'
    command = ["/bin/sh", "-c", script, "sh", PROMPT, gemini.program]
    terminal = Terminal(command, gemini.scratch / "tmux", home.project, home.env | gemini.env)
    gemini.sessions.append(terminal)
    terminal.wait_for("it ended")
    assert expect_only(home, "needs", kind="stuck")["note"].endswith("The model is gone")


def test_the_todo_list_gives_the_steps(cli, home):
    cli.model.play(cli.todo_call({"Reproduce": "completed", "Repair": "in_progress"}), Say("Half."))
    cli.run(PROMPT, ALLOW_ALL)
    expect_only(home, "stopped", step="Repair", done=1, total=2)


def test_after_removal_the_agent_runs_as_before(cli, home):
    home.run("setup", cli.name, "--remove")
    cli.model.play(Shell("touch made"), Say("The parser is fixed."))
    assert "The parser is fixed." in cli.run(PROMPT, ALLOW_ALL)
    assert (home.project / "made").exists()
    assert not cli.model.received("board_report")
    expect_board(home)


@pytest.mark.parametrize("launcher", ["gone", "broken"])
def test_a_launcher_that_is_gone_or_broken_blocks_nothing(cli, home, launcher):
    path = home.path / home.paths.launcher
    if launcher == "gone":
        path.unlink()
    else:
        path.write_text(path.read_text().replace("\npython=", "\npython=/missing"))
    cli.model.play(Shell("touch made"), Say("The parser is fixed."))
    assert "The parser is fixed." in cli.run(PROMPT, ALLOW_ALL)
    assert (home.project / "made").exists()


def test_dialogs_are_cards_until_they_are_answered_or_escaped(cli, home):
    terminal = cli.tui()
    thinking = Hold(then=Shell("touch refused"))
    cli.model.play(cli.question_call("Which database?", ["SQLite", "Postgres"]), thinking)
    terminal.send(PROMPT)
    expect_only(home, "needs", text="Which database?", options=["SQLite", "Postgres"])
    terminal.press_until_gone("Enter", "Postgres")
    thinking.wait()
    expect_only(home, "working", title=PROMPT)

    thinking.release()
    card = expect_only(home, "needs", agent=cli.name, options=["Allow", "Deny"])
    assert card["text"].endswith("? touch refused")
    cli.escape(terminal)
    expect_only(home, "waiting", title=PROMPT)

    cli.model.play(Shell(LONG_COMMAND))
    terminal.send("Try another way")
    assert expect_only(home, "needs")["text"].endswith(LONG_COMMAND)
    cli.approve(terminal)
    wait_until((home.project / "began").exists)
    expect_only(home, "working")
    cli.interrupt(terminal)
    expect_only(home, "waiting")


def test_a_turn_ends_by_error_question_or_escape_and_quitting_closes_its_card(cli, home):
    terminal = cli.tui()
    cli.model.play(Fail(message="The model is gone"))
    terminal.send(PROMPT)
    assert expect_only(home, "needs", kind="stuck")["note"].endswith("The model is gone")

    cli.model.play(Say("Which date format should I keep?"))
    terminal.send("Try again")
    expect_only(home, "needs", kind="question", text="Which date format should I keep?")

    thinking = Hold(then=Say("Too late."))
    cli.model.play(thinking)
    terminal.send("Keep both")
    thinking.wait()
    expect_only(home, "working")
    cli.interrupt(terminal)
    expect_only(home, "waiting")

    terminal.keys("C-u")
    cli.model.play(Say("Which time zone should I assume?"))
    terminal.send("Keep the first")
    expect_only(home, "needs", text="Which time zone should I assume?")
    terminal.quit()
    expect_only(home, "doneRecently", title=PROMPT)


def test_a_question_outlives_a_closed_window(cli, home):
    terminal = cli.tui()
    cli.model.play(Say("Which date format should I keep?"))
    terminal.send(PROMPT)
    expect_only(home, "needs")
    processes = family(terminal.process)
    terminal.tmux("new-window", "cat", ";", "kill-window", "-t", "0")
    wait_until(lambda: not any(map(is_alive, processes)))
    expect_only(home, "needs", text="Which date format should I keep?")


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_an_agent_ended_by_a_signal_has_stopped(cli, home, number):
    thinking = Hold(then=Say("Too late."))
    cli.model.play(thinking)
    run = cli.start(PROMPT)
    thinking.wait()
    processes = family(run.process)
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)
    wait_until(lambda: not any(map(is_alive, processes)))
    expect_only(home, "stopped", title=PROMPT)


def test_reports_need_no_approval_and_land_on_the_callers_row(cli, home):
    first = Hold(then=report("Parser repair"))
    cli.model.play(first, Say("Half done."), when=PROMPT)
    run = cli.start(PROMPT)
    first.wait()

    terminal = cli.tui()
    await_our_tools(cli, terminal)
    cli.model.play(report("Lexer repair"), Say("Lexer half done."), when="lexer")
    terminal.send("Now fix the lexer")
    lexer = {"title": "Lexer repair", "step": "Repair"}
    expect_board(home, working=[{"title": PROMPT}], waiting=[lexer])
    first.release()
    assert run.wait() == 0
    expect_board(home, stopped=[{"title": "Parser repair", "step": "Repair"}], waiting=[lexer])

    terminal.send("/clear")
    terminal.wait_until_gone("Lexer half done.")
    await_our_tools(cli, terminal)
    cli.model.play(report("Printer repair"), Say("Half done."), when="printer")
    terminal.send("Now fix the printer")
    stopped = [lexer, {"title": "Parser repair"}]
    expect_board(home, stopped=stopped, waiting=[{"title": "Printer repair"}])


def test_a_subagents_permission_is_a_card_on_its_parents_row(cli, home):
    terminal = cli.tui()
    thinking = Hold(then=Say("Found it."))
    cli.model.play(cli.subagent_call("Search around"), when=PROMPT)
    cli.model.play(Shell("touch found"), thinking, when="Search around")
    terminal.send(PROMPT)
    assert expect_only(home, "needs", task=PROMPT)["text"].endswith("touch found")
    cli.approve(terminal)
    thinking.wait()
    expect_only(home, "working", title=PROMPT)
    cli.interrupt(terminal)
    expect_only(home, "waiting", title=PROMPT)


def test_copilot_works_while_its_background_subagent_does(copilot, home):
    copilot.connect()
    terminal = copilot.tui()
    searching = Hold(then=Say("Found it."))
    launch = copilot.subagent_call("Search around", "background")
    copilot.model.play(launch, Say("It is searching."), when=PROMPT)
    copilot.model.play(searching, when="Search around")
    terminal.send(PROMPT)
    wait_until(lambda: [s for s in read_sessions(home.paths)[0] if s["turn"] == "ended"])
    expect_only(home, "working", title=PROMPT)
    searching.release()
    expect_only(home, "waiting", title=PROMPT)


def test_copilots_plan_is_a_card_under_the_persons_own_words(copilot, home):
    copilot.connect()
    terminal = copilot.tui("--plan")
    copilot.model.play(Call("exit_plan_mode", {"summary": "Rewrite the tokenizer"}))
    terminal.send(PROMPT)
    expect_only(home, "needs", task=PROMPT, text="Approve the plan?", note="Rewrite the tokenizer")


def test_copilots_own_name_for_a_session_is_its_title(copilot, home):
    copilot.connect()
    copilot.run(PROMPT, "--name", "Dates: it's 2")
    expect_only(home, "doneRecently", title="Dates: it's 2")


def test_the_persons_rule_against_our_tool_wins(cli, home):
    arguments = ["--deny-tool", "agent-board(board_report)"]
    if cli.name == "gemini":
        rule = 'mcpName = "agent-board"\ntoolName = "*"\ndecision = "deny"\npriority = 1\n'
        (cli.folder / "policies/mine.toml").write_text(f"[[rule]]\n{rule}")
        arguments = []
    cli.model.play(report("Parser repair"), Say("Done."))
    cli.run(PROMPT, *arguments)
    expect_only(home, "doneRecently", title=PROMPT)


def test_doctor_sees_that_gemini_has_disabled_the_extension(gemini, home):
    gemini.connect()
    command = [gemini.program, "extensions", "disable", "agent-board"]
    subprocess.run(command, env={**home.env, **gemini.env}, cwd=home.project, check=True)
    assert "gemini extensions enable agent-board" in home.run("doctor", check=False).stdout


@pytest.mark.parametrize("own_hooks", [True, False])
def test_copilot_running_claudes_hooks_shows_once_and_is_not_held(copilot, claude, home, own_hooks):
    claude.connect()
    if own_hooks:
        copilot.connect()
    settings = json.loads((home.path / ".claude/settings.json").read_text())
    (home.project / ".claude").mkdir()
    (home.project / ".claude/settings.json").write_text(json.dumps({"hooks": settings["hooks"]}))
    # As if it had been started from Claude Code's shell.
    terminal = copilot.tui(env={"CLAUDE_CODE_SESSION_ATTENDED": "1"})
    question = copilot.question_call("Which database?", ["SQLite", "Postgres"])
    copilot.model.play(Shell("touch made"), question, Say("Which date format should I keep?"))
    terminal.send(PROMPT)
    expect_only(home, "needs", agent="copilot", task=PROMPT)
    copilot.approve(terminal)
    terminal.wait_for("Postgres")
    expect_only(home, "needs", agent="copilot", task=PROMPT)
    terminal.press_until_gone("Enter", "Postgres")
    expect_only(home, "needs", agent="copilot", text="Which date format should I keep?")
    assert json.dumps(copilot.model.requests[0].body).count("follows your work") == own_hooks
    terminal.quit()
    expect_only(home, "doneRecently", agent="copilot")


def test_claude_started_from_copilots_shell_shows_as_claude(copilot, claude, home):
    claude.connect()
    copilot.connect()
    claude.model.play(report("Lexer repair"), Say("Half done."))
    command = shlex.join(
        ["env", *map("=".join, claude.env.items()), "claude", "-p", "Fix the lexer"]
    )
    thinking = Hold(then=Say("Done."))
    copilot.model.play(Shell(command), thinking)
    copilot.start(PROMPT, ALLOW_ALL)
    thinking.wait()
    expect_board(
        home,
        working=[{"agent": "copilot", "title": PROMPT}],
        stopped=[{"agent": "claude", "title": "Lexer repair"}],
    )


def test_an_agent_that_another_hook_sends_on_is_working(cli, home):
    script = home.path / "theirs.sh"
    block = shlex.quote(json.dumps({"decision": "block", "reason": "Run the tests"}))
    script.write_text(f"if mkdir {home.path}/once 2>/dev/null; then echo {block}; fi")
    cli.add_hook("AfterAgent" if cli.name == "gemini" else "agentStop", f"sh {script}")
    thinking = Hold(then=Say("The tests pass."))
    cli.model.play(Say("Which date format should I keep?"), Shell("true"), thinking)
    run = cli.start(PROMPT, ALLOW_ALL)
    thinking.wait()
    expect_only(home, "working", title=PROMPT)
    thinking.release()
    assert run.wait() == 0
    expect_only(home, "doneRecently", title=PROMPT)


def test_a_prompt_that_another_hook_refuses_leaves_geminis_question_open(gemini, home):
    gemini.connect()
    gemini.add_hook("BeforeAgent", "! grep -q Forbidden || { echo Refused >&2; exit 2; }")
    terminal = gemini.tui()
    gemini.model.play(Say("Which date format should I keep?"))
    terminal.send(PROMPT)
    expect_only(home, "needs")
    terminal.send("Forbidden words")
    terminal.wait_for("blocked")
    expect_only(home, "needs", text="Which date format should I keep?")


def test_setup_adopts_a_blocked_copilot_which_stays_true_without_hooks(copilot, home):
    terminal = copilot.tui()
    question = copilot.question_call("Which database?", ["SQLite", "Postgres"])
    copilot.model.play(Shell("touch made"), question, Say("Which date format should I keep?"))
    terminal.send(PROMPT)
    terminal.wait_for(copilot.permission_dialog)
    copilot.connect()
    expect_only(home, "needs", task=PROMPT, text="Allow bash? touch made")

    (sidecar,) = home.progress.parent.glob("progress-sessions/copilot.*.json")
    sidecar.unlink()
    assert f"“{PROMPT}”" in home.run("doctor", check=False).stdout
    copilot.connect()

    copilot.approve(terminal)
    expect_only(home, "needs", text="Which database?", options=["SQLite", "Postgres"])
    terminal.press_until_gone("Enter", "Postgres")
    expect_only(home, "needs", text="Which date format should I keep?")
    copilot.model.play(Say("Both are kept."))
    terminal.send("Keep both")
    expect_only(home, "waiting", title=PROMPT)
    copilot.model.play(Say("Which time zone should I keep?"))
    terminal.send("Now the times")
    expect_only(home, "needs", text="Which time zone should I keep?")
    terminal.send("/clear")
    expect_only(home, "doneRecently", title=PROMPT)
    terminal.quit()
    expect_only(home, "doneRecently", title=PROMPT)


def test_geminis_permission_in_an_editor_is_a_card_until_it_is_answered(gemini, home):
    gemini.connect()
    thinking = Hold(then=Shell("touch cancelled"))
    slow = "touch began; until [ -e go ]; do sleep 0.1; done"
    gemini.model.play(Shell(slow), Shell("touch refused"), thinking)
    editor = gemini.editor()
    editor.prompt(PROMPT)
    request = editor.permission()
    expect_only(home, "needs", task=PROMPT, text=f"Allow Shell? {slow}")
    editor.choose(request, "proceed_once")
    wait_until((home.project / "began").exists)
    expect_only(home, "working")

    (home.project / "go").touch()
    request = editor.permission()
    expect_only(home, "needs", text="Allow Shell? touch refused")
    editor.choose(request, "cancel")
    thinking.wait()
    expect_only(home, "working")

    thinking.release()
    editor.cancel(editor.permission())  # This leaves no trace, so the card must claim nothing.
    card = expect_only(home, "needs", text="Allow Shell? touch cancelled")
    assert "may already have allowed or cancelled it" in card["note"]

    thinking = Hold(then=Say("Too late."))
    gemini.model.play(thinking)
    editor.prompt("Think again")
    thinking.wait()
    expect_only(home, "working")
    editor.cancel()
    expect_only(home, "waiting")

    gemini.model.play(Shell("touch again; sleep 600"))
    editor.prompt("Run it")
    editor.choose(editor.permission(), "proceed_once")
    wait_until((home.project / "again").exists)
    expect_only(home, "working")
    editor.cancel()
    expect_only(home, "waiting")
