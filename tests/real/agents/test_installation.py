"""What setup wrote, judged by the agents that read it."""

import json
import shutil

import pytest

from tests.support.harness.reading import expect_board, expect_only
from tests.support.harness.steps import McpCall, Say, Shell
from tests.support.sandbox import Home

PROMPT = "Fix the date parser"


def check_hooks_and_reports(agent):
    report = McpCall("board_report", {"title": "Parser repair", "steps": ["- [x] Repair"]})
    agent.model.play(report, Say("The parser is fixed."))
    agent.run(PROMPT)
    expect_only(agent.home, "doneRecently", agent=agent.name, title="Parser repair")


def test_doctor_finds_nothing_wrong_after_a_run(agent, home):
    agent.connect()
    agent.run(PROMPT)
    assert agent.name in home.run("doctor").stdout.lower()


def test_after_removal_the_agent_runs_as_before(agent, home):
    agent.connect()
    agent.run(PROMPT)
    assert "board_report" in json.dumps(agent.model.requests[-1].body)

    home.run("setup", agent.name, "--remove")
    agent.model.play(Shell("ls"), Say("The files are listed."))
    assert "The files are listed." in agent.run("List the files")
    sent = json.dumps(agent.model.requests[-1].body).replace(str(agent.program.parent), "")
    assert "board_report" not in sent
    assert "agent-board" not in sent
    board = home.board()
    assert [row["title"] for row in board["doneRecently"]] == [PROMPT]
    assert "hooks were removed" in board["notices"][0]


def test_codex_runs_no_hook_until_it_is_trusted_and_doctor_says_so(codex, home):
    home.run("setup", "codex", check=False)
    codex.run("Go unseen")
    expect_board(home)
    doctor = home.run("doctor", check=False)
    assert doctor.returncode == 1
    assert "--trust" in doctor.stdout
    codex.connect()
    check_hooks_and_reports(codex)


def test_an_agents_own_folder_can_be_moved_by_its_variable(agent, home):
    moved = home.path / "elsewhere"
    if agent.name == "codex":
        home.env["CODEX_HOME"] = str(agent.folder.rename(moved))
    else:
        home.env["CLAUDE_CONFIG_DIR"] = str(moved)
    agent.connect()
    check_hooks_and_reports(agent)
    assert not agent.folder.exists()


def test_the_agent_works_on_when_the_data_folder_is_deleted(agent, home):
    agent.connect()
    shutil.rmtree(home.progress.parent)
    (home.project / "notes.txt").write_text("seven herons")
    agent.model.play(Shell("cat notes.txt"), Say("I read the notes."))
    output = agent.run(PROMPT)
    assert agent.model.received("seven herons")
    assert "I read the notes." in output
    assert "Failed" not in output


class TestAnAwkwardHome:
    @pytest.fixture
    def home(self, tmp_path):
        return Home(tmp_path / 'it\'s my "$HOME" 家')

    def test_hooks_and_reports_work(self, agent):
        agent.connect()
        check_hooks_and_reports(agent)
