"""`opencode run`, in both major versions."""

from pathlib import Path

from agent_board.board.store.sidecars import read_sessions
from agent_board.hooks.agents.shared.catching_up import caught_up
from tests.support.harness.reading import ended_session, expect_board, expect_only
from tests.support.harness.steps import Fail, Hold, McpCall, Say, Shell
from tests.support.harness.wire import GENERATED_TITLE
from tests.support.sandbox import wait_until


def test_a_run_is_working_then_done_and_after_removal_runs_as_before(
    opencode, home, processes, warm_up
):
    config = (opencode.folder / "opencode.json").read_bytes()
    opencode.connect()
    thinking = Hold(Say("All listed."))
    opencode.model.play(thinking)
    run = opencode.start('List the "old" files')
    warm_up()
    thinking.wait()
    expect_only(home, "working", agent="opencode", project="project", title=GENERATED_TITLE)
    thinking.release()
    assert run.wait() == 0
    expect_only(home, "doneRecently", title=GENERATED_TITLE)
    session = caught_up(ended := ended_session(home))
    assert (session["prompt"], session["message"]) == ('List the "old" files', "All listed.")
    assert session["headless"]
    for told in (
        "The person follows your work",
        "agent-board_board_report",
        "agent-board-lifecycle",
    ):
        assert opencode.model.received(told)
    wait_until(lambda: not processes.running("agent_board"))

    home.run("setup", "opencode", "--remove")
    opencode.model.requests.clear()
    opencode.model.play(Say("Still here."))
    assert "Still here." in opencode.run("Say something else")
    assert not opencode.model.received("board_report")
    assert read_sessions(home.paths)[0] == [ended]
    assert (opencode.folder / "opencode.json").read_bytes() == config


def test_an_api_error_is_a_stuck_card_with_its_reason(opencode, home):
    opencode.connect()
    opencode.model.play(Fail(message="The model does not exist"))
    opencode.start("List the files").wait()
    expect_only(home, "needs", kind="stuck", note="The model does not exist")


def test_a_permission_that_nobody_can_give_is_denied_and_no_card(opencode, home):
    opencode.connect()
    opencode.model.play(Shell("touch secret"), Say("I could not."))
    opencode.start("Make the file").wait()
    assert ended_session(home)["denied"] == ["touch secret"]
    assert home.board()["needs"] == []


def test_hooks_that_are_slower_than_the_exit_still_arrive(opencode, home):
    opencode.connect()
    launcher, gate = Path(home.paths.launcher), home.path / "gate"
    held = f'[ "$1" = --mcp ] || while [ -e {gate} ]; do sleep 0.1; done'
    launcher.write_text(launcher.read_text().replace("\n", f"\n{held}\n", 1))
    thinking = Hold(Shell("ls"))
    opencode.model.play(thinking, Say("Shall I use SQLite or Postgres?"))
    run = opencode.start("Build the shop")
    thinking.wait()
    expect_only(home, "working", title=GENERATED_TITLE)
    gate.touch()
    thinking.release()
    assert run.wait() == 0
    expect_only(home, "needs", text="Shall I use SQLite or Postgres?")  # From its database.
    gate.unlink()
    assert ended_session(home)["headless"]
    expect_only(home, "needs", text="Shall I use SQLite or Postgres?")


def test_a_killed_run_is_stopped(opencode, home):
    opencode.connect()
    thinking = Hold(Say("Never said."))
    opencode.model.play(thinking)
    run = opencode.start("List the files")
    thinking.wait()
    expect_only(home, "working")
    opencode.kill(run)
    expect_only(home, "stopped")


def test_a_subagent_and_its_report_belong_to_its_parents_row(opencode, home, warm_up):
    opencode.connect()
    scouting = Hold(Say("Shall I go on?"))
    report = McpCall("board_report", {"title": "Survey", "steps": ["- [x] Look", "- [ ] Tell"]})
    opencode.model.play(opencode.subagent_call("Scout the cellar"), Say("Surveyed."))
    opencode.model.play(report, scouting, when="Scout the cellar")
    run = opencode.start("Survey the house")
    warm_up()
    scouting.wait()
    expect_only(home, "working", title="Survey", done=1, total=2)
    (session,) = read_sessions(home.paths)[0]
    assert len(session["subagents"]) == 1
    scouting.release()
    assert run.wait() == 0
    expect_only(home, "stopped", title="Survey")


def test_a_resumed_session_keeps_its_row(opencode, home):
    opencode.connect()
    opencode.model.play(Say("Which database should I use?"), Say("Done."))
    opencode.run("Build the shop")
    ended_session(home)
    expect_only(home, "needs", kind="question")
    assert opencode.resume("Use SQLite").wait() == 0
    expect_only(home, "doneRecently")


def test_a_broken_launcher_does_not_hurt_a_run(opencode, home):
    opencode.connect()
    with open(home.paths.launcher, "w") as launcher:
        launcher.write("#!/missing/shell\n")
    opencode.model.play(Shell("ls"), Say("All listed."))
    printed = opencode.run("List the files")
    assert "All listed." in printed
    assert "agent-board" not in printed
    expect_board(home)
