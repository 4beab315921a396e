"""OpenCode's terminal interface, in both major versions."""

import json
import re
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from agent_board.board.store.sidecars import read_sessions
from tests.support.harness import asking_server
from tests.support.harness.agents.opencode import OpenCode1, OpenCode2
from tests.support.harness.processes import is_alive
from tests.support.harness.reading import expect_board, expect_only
from tests.support.harness.steps import Call, Fail, Hold, McpCall, Say, Shell
from tests.support.sandbox import wait_until

HOOK = "--agent-status --agent opencode"
version1 = pytest.mark.parametrize("opencode", [OpenCode1], ids=["v1"], indirect=True)
version2 = pytest.mark.parametrize("opencode", [OpenCode2], ids=["v2"], indirect=True)


def hang_up(terminal):
    terminal.tmux("respawn-pane", "-k", "true")


def test_dialogs_are_cards_until_the_terminal_settles_them(begin, opencode, home, processes):
    question = opencode.question_call("Which database?", ["SQLite", "Postgres"])
    thinking = Hold(Shell("touch second"))
    terminal = begin(Shell("touch first"), question, thinking)
    card = expect_only(home, "needs", kind="question", options=["Allow", "Deny"])
    assert "touch first" in card["text"]
    opencode.approve(terminal)
    expect_only(home, "needs", text="Which database?", options=["SQLite", "Postgres"])
    terminal.press_until_gone("Enter", "Type your own answer")
    thinking.wait()
    expect_only(home, "working")
    thinking.release()
    opencode.deny(terminal)
    expect_only(home, "waiting")
    (session,) = read_sessions(home.paths)[0]
    assert (session["turn"], session["denied"]) == ("interrupted", ["touch second"])
    wait_until(lambda: len(processes.running("hooks.entry")) == 1)  # It waits for an instruction.


@version2
def test_an_mcp_servers_form_is_a_card_of_the_session_that_called_it(begin, opencode, home):
    path, command = opencode.folder / "opencode.json", [sys.executable, asking_server.__file__]
    servers = {"direct": {"codemode": False}, "coded": {}}
    mcp = {name: {"type": "local", "command": command, **each} for name, each in servers.items()}
    path.write_text(json.dumps({**json.loads(path.read_text()), "mcp": mcp}))
    calls = (
        McpCall("ship", server="direct"),
        Call("execute", {"code": "await tools.coded.ship({})"}),
    )
    pauses = [Hold(Shell("ls")) for _ in range(3)]
    terminal = begin(pauses[0], calls[0], pauses[1], calls[1], pauses[2])
    wait_until(lambda: terminal.screen().count("Connected") == 3)
    for before, after in pairwise(pauses):
        before.release()
        card = expect_only(home, "needs", kind="question")
        assert "Which region?" in card["text"]
        terminal.press_until_gone("Enter", "Which region?")
        after.wait()
        expect_only(home, "working")


def test_lasting_retries_are_stuck_until_the_model_answers_and_an_interrupt_is_waiting(
    begin, opencode, home
):
    terminal = begin(Fail(503, "The model is overloaded"))
    expect_only(home, "needs", kind="stuck", note="The model is overloaded")
    thinking = Hold(Say("Never said."))
    opencode.model.play(Shell("ls"), thinking)
    thinking.wait()
    expect_only(home, "working")

    def interrupted():
        terminal.keys("Escape")
        return home.board()["waiting"]

    wait_until(interrupted)
    expect_only(home, "waiting")
    assert read_sessions(home.paths)[0][0]["turn"] == "interrupted"


@version1
def test_todos_are_steps_and_leaving_takes_a_closing_question_away(begin, home, processes):
    todos = [
        {"content": text, "status": status, "priority": "high"}
        for text, status in (("Design", "completed"), ("Code", "in_progress"))
    ]
    terminal = begin(Call("todowrite", {"todos": todos}), Say("Which database should I use?"))
    expect_only(home, "needs", text="Which database should I use?")
    terminal.send("/exit")
    expect_only(home, "stopped", step="Code", done=1, total=2)
    wait_until(lambda: not processes.running("agent_board"))


def test_undo_takes_a_closing_question_away(begin, home):
    terminal = begin(Say("Which database should I use?"))
    expect_only(home, "needs")
    terminal.send("/undo")
    terminal.wait_for("reverted")
    expect_only(home, "waiting")


@version1
def test_a_closing_question_outlives_a_closed_terminal(begin, home, processes):
    terminal = begin(Say("Which database should I use?"))
    expect_only(home, "needs")
    hang_up(terminal)
    wait_until(lambda: not is_alive(terminal.process) and not processes.running("agent_board"))
    expect_only(home, "needs", text="Which database should I use?")


@version1
def test_a_kill_leaves_no_card_and_no_waiter(begin, opencode, home, person, processes):
    terminal = begin(Shell("touch first"))
    person.card("touch first")
    opencode.kill(terminal)
    expect_only(home, "stopped")
    wait_until(lambda: not processes.running("--await-reply"))


def test_a_report_goes_to_its_own_session_when_another_spoke_later(begin, opencode, home, warm_up):
    first = Hold(McpCall("board_report", {"title": "The shop"}))
    terminal = begin(first)
    warm_up()
    first.wait()
    second = Hold(Say("Done."))
    opencode.model.play(McpCall("board_report", {"title": "The barn"}), second, when="the barn")
    terminal.send("/new")
    terminal.wait_until_gone("Build the shop")
    terminal.send("Paint the barn")
    second.wait()
    first.release()
    expect_board(home, working=[{"title": "The barn"}], waiting=[{"title": "The shop"}])


@version2
def test_the_shared_service_keeps_projects_apart_and_its_stop_ends_them(
    opencode, home, person, processes
):
    opencode.connect()
    launcher, log = Path(home.paths.launcher), home.path / "hooks.log"
    logging = f'[ "$*" = "{HOOK}" ] && {{ tee -a {log} | "$0" "$@" --logged; exit; }}'
    launcher.write_text(launcher.read_text().replace("\n", f"\n{logging}\n", 1))
    opencode.model.play(Shell("touch first"))
    terminal = opencode.tui()
    terminal.send("Build the shop")
    card = person.card("touch first")
    barn = home.path / "barn"
    barn.mkdir()
    opencode.model.play(Shell("ls"), Say("Painted."), when="the barn")
    other = opencode.tui(barn)
    other.send("Paint the barn")
    hang_up(terminal)
    expect_board(home, needs=[{"project": "project"}], waiting=[{"project": "barn"}])
    assert [session["process"] for session in read_sessions(home.paths)[0]] == [None, None]
    assert person.card("touch first") == card
    # Each project has a copy of the plugin, but only one tells of each moment.
    told = re.findall(r'"hook_event_name":"(\w+)"', log.read_text())
    assert [told.count(name) for name in ("start", "prompt", "tool", "idle")] == [2, 2, 1, 1]

    hang_up(other)  # Or it would start the service again.
    wait_until(lambda: not is_alive(other.process))
    opencode.service().terminate()
    expect_board(home, stopped=[{"project": "project"}], doneRecently=[{"project": "barn"}])
    wait_until(lambda: not processes.running("agent_board"))


@version2
def test_a_killed_service_ends_its_sessions_and_their_dialogs(begin, opencode, home, person):
    terminal = begin(Shell("touch first"))
    person.card("touch first")
    hang_up(terminal)  # Or it would start the service again.
    wait_until(lambda: not is_alive(terminal.process))
    opencode.service().kill()
    expect_board(home, stopped=[{"project": "project"}])


def test_the_lifecycle_command_brings_its_skill_along(begin, opencode, home):
    home.call("setup", "callee")
    terminal = begin(Say("All built."))
    terminal.wait_for("All built.")  # By now the commands have loaded.
    terminal.send("/prism-callee-lifecycle build the shop")
    opencode.model.wait_for("$prism-callee:lifecycle build the shop")
    skill = (opencode.folder / "skills/prism-callee-lifecycle/SKILL.md").read_text()
    assert opencode.model.received(skill.split("---\n", 2)[2].strip())
