"""What setup writes, judged by the agents themselves."""

import json
import subprocess

import pytest

from tests.support.sandbox import Home
from tests.support.setup import (
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    group,
    load,
    problem_codes,
    save,
    setup,
)


def listed_hooks(codex):
    """Codex's own account of its hooks."""
    home = codex.home
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "a", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(home.project)]}},
    ]
    with subprocess.Popen(
        [codex.program, "app-server"],
        env={**home.env, **codex.env},
        cwd=home.project,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
        reply = next(each for each in map(json.loads, server.stdout) if each.get("id") == 2)
    return reply["result"]["data"][0]


def statuses(codex):
    return [hook["trustStatus"] for hook in listed_hooks(codex)["hooks"]]


def run_agent(agent, *arguments):
    home = agent.home
    return subprocess.run(
        [agent.program, *arguments],
        env={**home.env, **agent.env},
        cwd=home.project,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    ).stdout


class TestInAnAwkwardHome:
    @pytest.fixture
    def home(self, tmp_path):
        return Home(tmp_path / "a b 'c' \"d\" $e \\f 中文")

    def test_codex_trusts_our_hooks_and_only_ours_and_only_on_request(self, codex, home):
        save(home, CODEX_HOOKS, {"hooks": {"PreToolUse": [group("mine")]}})
        setup(home, "codex")
        assert statuses(codex) == ["untrusted"] * 12
        setup(home, "codex", "--trust")
        listing = listed_hooks(codex)
        untrusted = [hook for hook in listing["hooks"] if hook["trustStatus"] != "trusted"]
        assert [hook["command"] for hook in untrusted] == ["mine"]
        assert listing["warnings"] == []
        server = json.loads(run_agent(codex, "mcp", "get", "agent-board", "--json"))
        assert server["transport"]["command"] == home.paths.launcher


@pytest.mark.parametrize("is_named", [False, True])
def test_trust_holds_in_a_linked_codex_folder(codex, home, is_named):
    codex.folder.symlink_to(codex.folder.rename(home.path / "dotfiles"))
    if is_named:
        home.env["CODEX_HOME"] = str(codex.folder)
    codex.connect()
    assert set(statuses(codex)) == {"trusted"}


def test_the_persons_later_hooks_keep_their_trust_when_ours_go(codex, home):
    codex.connect()
    hooks = load(home, CODEX_HOOKS)
    hooks["hooks"]["PostToolUse"][0]["hooks"] += group("in our group")["hooks"]
    hooks["hooks"]["PostToolUse"] += [group("never trusted"), *[group("last", matcher="Bash")] * 2]
    save(home, CODEX_HOOKS, hooks)
    config = home.path / CODEX_CONFIG
    with config.open("a") as file:
        for hook in listed_hooks(codex)["hooks"]:
            if hook["command"] in ("in our group", "last"):
                file.write(f'[hooks.state."{hook["key"]}"]\n')
                file.write(f'trusted_hash = "{hook["currentHash"]}"\n')

    setup(home, "codex", "--remove")
    assert statuses(codex) == ["trusted", "untrusted", "trusted", "trusted"]

    # As if the removal had been killed between its two files.
    save(home, CODEX_HOOKS, hooks)
    setup(home, "codex", "--remove")
    assert statuses(codex) == ["trusted", "untrusted", "trusted", "trusted"]


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        (CODEX_HOOKS, "\ufeff{}", "file_ignored"),
        (CODEX_HOOKS, '{"$schema": "x"}', "file_ignored"),
        (CODEX_HOOKS, {"hooks": {"Stop": [{"hooks": [{"type": "http"}]}]}}, "file_ignored"),
        (CODEX_CONFIG, "[features]\nhooks = false\n", "hooks_off"),
        (CODEX_CONFIG, "features.codex_hooks = false\n", "hooks_off"),
    ],
)
def test_setup_is_unfinished_while_codex_ignores_the_hooks(codex, home, name, content, code):
    save(home, name, content)
    report = setup(home, "codex", "--trust")
    assert (report["finished"], problem_codes(report)) == (False, [code])
    assert statuses(codex) == []


def test_claude_finds_our_settings_valid_and_our_server_registered(claude, home):
    save(home, CLAUDE_SETTINGS, '\ufeff{\r\n  "model": "opus"\r\n}')
    claude.connect()
    settings = load(home, CLAUDE_SETTINGS)
    assert "Interrupt" in settings["hooks"]
    assert "Invalid settings" not in run_agent(claude, "doctor")
    assert home.paths.launcher in run_agent(claude, "mcp", "get", "agent-board")
    home.run("doctor")

    save(home, CLAUDE_SETTINGS, {"hooks": {"NoSuchEvent": settings["hooks"]["Stop"]}})
    assert "Invalid settings" in run_agent(claude, "doctor")
