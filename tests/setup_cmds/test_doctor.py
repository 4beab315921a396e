import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.sandbox import PROGRAM
from tests.support.setup import (
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    commands,
    doctor,
    problem_codes,
    save,
    send_prompt,
    setup,
)


def edit_launcher(home, old, new):
    launcher = Path(home.paths.launcher)
    launcher.write_text(launcher.read_text().replace(old, new))


def test_doctor_says_when_nothing_is_set_up_and_writes_nothing(home):
    before = home.files()
    assert problem_codes(doctor(home)) == ["not_set_up"]
    assert home.files() == before


def test_doctor_shows_trust_and_the_last_event_of_each_agent(home):
    (home.path / ".claude").mkdir()
    setup(home, "codex", "--trust")
    assert "installed, trusted, no event yet" in home.call("doctor").stdout
    send_prompt(home, *commands(home, CODEX_HOOKS, "UserPromptSubmit"))
    codex, claude = doctor(home)["agents"]
    assert codex["lastEvent"]
    assert (claude["installed"], claude["lastEvent"]) == (False, None)


DAMAGE = {
    "untrusted": lambda home: save(home, CODEX_CONFIG, ""),
    "out_of_date": lambda home: save(home, CLAUDE_SETTINGS, "{}"),
    "launcher_broken": lambda home: edit_launcher(home, sys.executable, "/moved/python"),
    "launcher_stale": lambda home: edit_launcher(home, "umask 077", ":"),
    "other_board": lambda home: edit_launcher(home, "progress.md", "other.md"),
    "hook_failures": lambda home: subprocess.run(
        [home.paths.launcher, "--codex-event"], input=b"{", env=home.env, check=True
    ),
}


@pytest.mark.parametrize("code", DAMAGE)
def test_the_command_that_doctor_gives_mends_the_problem(home, code):
    setup(home, "codex", "claude", "--trust")
    DAMAGE[code](home)
    report = doctor(home)
    problems = [each for owner in (report, *report["agents"]) for each in owner["problems"]]
    [mend] = [problem["mend"] for problem in problems if problem["code"] == code]
    env = {**home.env, "PATH": f"{PROGRAM.parent}:{home.env['PATH']}"}
    subprocess.run(mend, shell=True, env=env, check=True, capture_output=True)
    assert doctor(home)["ok"]


def test_setup_makes_the_launcher_executable_again(home):
    setup(home, "claude")
    os.chmod(home.paths.launcher, 0o600)
    assert problem_codes(doctor(home)) == ["launcher_broken"]
    setup(home, "claude")
    assert doctor(home)["ok"]


def test_doctor_checks_a_config_folder_that_this_shell_does_not_name(home):
    setup(home, "codex", env={"CODEX_HOME": str(home.path / "work")})
    [agent] = doctor(home)["agents"]
    assert agent["trusted"] is False
    assert [problem["mend"] for problem in agent["problems"]] == [
        f"CODEX_HOME={home.path}/work agent-board setup codex --trust"
    ]


def test_a_broken_config_is_one_agents_problem(home):
    setup(home, "codex", "claude", "--trust")
    save(home, CLAUDE_SETTINGS, "{")
    claude, codex = doctor(home)["agents"]
    assert "settings.json is not valid JSON" in claude["problems"][0]["text"]
    assert codex["problems"] == []


def test_doctor_notices_that_hooks_cannot_write(home):
    setup(home, "claude")
    Path(home.paths.sessions).write_text("A file where the folder belongs")
    assert problem_codes(doctor(home)) == ["board_read_only"]
