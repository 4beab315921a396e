import subprocess

import pytest

from tests.support.harness.processes import is_alive
from tests.support.harness.steps import Fail, Hold, Say, Shell


def test_a_headless_agent_runs_the_scripted_command_and_sends_back_its_output(agent, home):
    (home.project / "notes.txt").write_text("seven herons")
    agent.model.play(Shell("cat notes.txt"), Say("I read the notes."))
    assert "I read the notes." in agent.run("Read the notes")
    assert agent.model.received("seven herons")


def test_a_scripted_failure_fails_the_run(agent):
    agent.model.play(Fail(message="no such model"))
    assert "no such model" in agent.run("Say hello", status=1)


def test_a_tui_waits_at_a_hold_until_it_is_released(agent):
    thinking = Hold(then=Say("Hello there."))
    agent.model.play(thinking)
    terminal = agent.tui()
    terminal.send("Say hello")
    thinking.wait()
    assert "Hello there." not in terminal.screen()
    thinking.release()
    terminal.wait_for("Hello there.")


@pytest.mark.parametrize("way", ["approve", "deny", "escape"])
def test_only_approval_in_the_terminal_runs_a_command(agent, home, way):
    agent.model.play(Shell("touch ~/outside", escalate=True), Say("The file is made."))
    terminal = agent.tui()
    terminal.send("Make a file")
    getattr(agent, way)(terminal)
    terminal.wait_for("The file is made." if way == "approve" else "nterrupted")
    assert (home.path / "outside").exists() == (way == "approve")


def test_a_subagent_follows_its_own_script(agent):
    child = Hold(then=Say("Scouted."))
    agent.model.play(child, when="Scout the files")
    agent.model.play(agent.subagent_call("Scout the files"), Say("A scout is on it."))
    terminal = agent.tui()
    terminal.send("Delegate this")
    child.wait()
    terminal.wait_for("A scout is on it.")


def test_codex_can_run_on_its_daemon(codex, processes):
    codex.daemon = True
    codex.model.play(Say("Hello there."))
    terminal = codex.tui()
    terminal.send("Say hello")
    terminal.wait_for("Hello there.")
    assert processes.running("--managed-daemon")


@pytest.mark.skipif("sys.platform != 'linux'", reason="only Linux can adopt orphans")
def test_a_process_that_detaches_is_ended_too(home, processes):
    subprocess.run(["sh", "-c", "setsid sleep 600 &"], env=home.env, check=True)
    [orphan] = processes.running()
    processes.end_all()
    assert not is_alive(orphan)
