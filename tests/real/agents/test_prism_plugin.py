"""A plugin named as Prism's is, installed with each agent's own command."""

import subprocess

import pytest

from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.setup import doctor, problem_codes, save

THEIRS = "These are the instructions of the other plugin."
OURS = ("Callee's subagents do the phases", "prism-callee-lifecycle")


def install_plugin(agent, verb):
    home, manifest = agent.home, {"name": "prism-callee", "version": "1.0.0"}
    for folder, source in (
        (".claude-plugin", "./plugin"),
        (".agents/plugins", {"source": "local", "path": "./plugin"}),
    ):
        plugins = [{"name": "prism-callee", "source": source}]
        market = {"name": "prism", "owner": {"name": "tests"}, "plugins": plugins}
        save(home, f"market/{folder}/marketplace.json", market)
    save(home, f"market/plugin/.{agent.name}-plugin/plugin.json", manifest)
    skill = f"---\nname: lifecycle\ndescription: Another lifecycle.\n---\n{THEIRS}\n"
    save(home, "market/plugin/skills/lifecycle/SKILL.md", skill)
    for arguments in (["marketplace", "add", home.path / "market"], [verb, "prism-callee@prism"]):
        command = [agent.program, "plugin", *arguments]
        subprocess.run(command, env=home.env | agent.env, cwd=home.project, check=True, timeout=120)


@pytest.mark.parametrize(
    ("driver", "verb", "sigil"), [(Claude, "install", "/"), (Codex, "add", "$")]
)
def test_prisms_own_command_is_not_shadowed(drive, home, driver, verb, sigil):
    agent = drive(driver)
    agent.connect()
    home.call("setup", "callee")
    install_plugin(agent, verb)
    assert problem_codes(doctor(home)) == ["hides_prism"]

    assert "Prism's own plugin is installed" in home.call("setup", "callee").stdout
    agent.run(f"{sigil}prism-callee:lifecycle add CSV export")
    assert agent.model.received(THEIRS)
    assert not any(map(agent.model.received, OURS))
