import json
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from agent_board import templates
from tests.support.sandbox import PROGRAM
from tests.support.setup import (
    CLAUDE_SETTINGS,
    CLAUDE_STATE,
    CODEX_CONFIG,
    CODEX_HOOKS,
    claude_release,
    commands,
    group,
    load,
    problem_codes,
    save,
    send_prompt,
    setup,
    users_files,
)


def test_a_second_run_changes_nothing(home):
    assert setup(home, "codex", "claude", "--trust")["finished"]
    before = home.files()
    assert setup(home, "codex", "claude")["changes"] == []
    assert home.files() == before


def test_without_a_name_the_agents_found_are_set_up(home):
    assert "no agent was found" in home.run("setup", check=False).stderr
    (home.path / ".codex").mkdir()
    assert [agent["agent"] for agent in setup(home)["agents"]] == ["codex"]


def test_an_unknown_agent_is_refused_with_the_known_names(home):
    done = home.run("setup", "clod", check=False)
    assert done.returncode == 1
    assert re.search("clod.*claude.*codex", done.stderr)


def test_a_dry_run_shows_a_diff_without_secrets_and_writes_nothing(home):
    key = "sk-" + "ant-api03-" + "a1B2" * 20
    save(home, CLAUDE_SETTINGS, json.dumps({"env": {"ANTHROPIC_API_KEY": key}}))
    before = home.files()
    printed = home.run("setup", "claude", "--dry-run").stdout
    assert re.search(r"^\+.*--agent-status", printed, re.MULTILINE)
    assert key not in printed
    assert home.files() == before


def test_untrusted_hooks_leave_setup_unfinished_with_one_next_step(home):
    lines = home.run("setup", "codex").stdout.splitlines()
    assert lines[-2:] == ["Setup is not finished. Next:", "  agent-board setup codex --trust"]
    assert any("Restart open Codex sessions" in line for line in lines)
    report = setup(home, "codex")
    assert (report["finished"], report["nextSteps"]) == (False, [lines[-1].strip()])


@pytest.mark.parametrize(("answer", "is_trusted"), [(b"y\n", True), (b"\n", False)])
def test_at_a_terminal_setup_asks_about_trust(home, answer, is_trusted):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    command = [PROGRAM, "setup", "codex"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    subprocess.run(command, **streams, env=home.env, check=True, timeout=60)
    assert b"Trust agent-board's hooks?" in os.read(keyboard, 4096)
    os.close(keyboard)
    os.close(terminal)
    assert ("hooks" in load(home, CODEX_CONFIG)) == is_trusted


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ('{"disableAllHooks": true}', "hooks_off"),
        ('{"statusLine": "date"}', "file_ignored"),
        ({"hooks": {"PreToolUse": [group(None)]}}, "file_ignored"),
    ],
)
def test_setup_is_unfinished_while_claude_would_ignore_it(home, content, code):
    save(home, CLAUDE_SETTINGS, content)
    report = setup(home, "claude")
    assert (report["finished"], problem_codes(report)) == (False, [code])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (CLAUDE_SETTINGS, '{\n// mine\n"a": 1}', "line 2"),
        (CLAUDE_SETTINGS, '{\n"hooks": []}', r"hooks must be an object \(line 2\)"),
        (CLAUDE_SETTINGS, '{"permissions": {"allow": "*"}}', "allow must be a list"),
        (CLAUDE_STATE, '{"a": "é"}'.encode("utf-16"), "not UTF-8"),
        (CLAUDE_STATE, "[]", "top level must be an object"),
        (CODEX_HOOKS, '{"hooks": {"Stop": {}}}', "Stop must be a list"),
        (CODEX_CONFIG, "a = 1\nb = \n", "line 2"),
        (CODEX_CONFIG, "mcp_servers = 3", "mcp_servers must be a table"),
    ],
)
def test_a_file_that_cannot_be_understood_is_named_and_nothing_changes(home, name, content, cause):
    path = save(home, name, content)
    before = home.files()
    done = home.run("setup", "codex", "claude", "--json", check=False)
    [error] = json.loads(done.stdout)["errors"]
    assert done.returncode == 1
    assert re.search(f"{re.escape(str(path))}.*{cause}", error)
    assert home.files() == before


def test_a_read_only_file_is_refused_and_nothing_changes(home):
    save(home, CLAUDE_SETTINGS, "{}").chmod(0o444)
    before = home.files()
    assert "settings.json is read-only" in home.run("setup", "claude", check=False).stderr
    assert home.files() == before


def test_a_dry_run_shows_all_that_a_config_in_a_read_only_store_needs(home):
    (home.path / ".codex").mkdir()
    stored = {name: save(home, f"store/{name[7:]}", "") for name in (CODEX_HOOKS, CODEX_CONFIG)}
    for name, path in stored.items():
        path.chmod(0o444)
        (home.path / name).symlink_to(path)
    (home.path / "store").chmod(0o555)
    before = home.files()
    assert "--dry-run" in home.run("setup", "codex", check=False).stderr
    printed = home.run("setup", "codex", "--trust", "--dry-run").stdout
    assert "+[mcp_servers.agent-board]" in printed
    assert "config.toml is read-only" in printed
    report = setup(home, "codex", "--trust", "--dry-run")
    assert home.files() == before

    diffs = {change["path"]: change.get("diff") for change in report["changes"]}
    for path in stored.values():
        path.chmod(0o644)
        path.write_text("".join(f"{line[1:]}\n" for line in diffs[str(path)].splitlines()[3:]))
        path.chmod(0o444)
    assert setup(home, "codex", "--trust")["finished"]
    assert home.run("doctor").returncode == 0


def test_a_linked_file_stays_a_link_and_keeps_its_mode(home):
    target = save(home, "dotfiles/claude.json", "{}")
    target.chmod(0o664)
    link = home.path / CLAUDE_SETTINGS
    link.parent.mkdir()
    link.symlink_to(target)
    setup(home, "claude")
    assert link.is_symlink()
    assert "--agent-status" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o664


def test_only_our_tools_are_allowed_and_the_persons_settings_stay(home):
    mine = {"statusLine": {"type": "command", "command": "date"}, "sandbox": {"enabled": True}}
    save(home, CLAUDE_SETTINGS, {**mine, "permissions": {"allow": ["Read"]}})
    setup(home, "claude")
    settings = load(home, CLAUDE_SETTINGS)
    first, *added = settings.pop("permissions")["allow"]
    del settings["hooks"]
    assert (settings, first) == (mine, "Read")
    assert "mcp__agent-board__board_report" in added
    assert all(re.fullmatch(r"mcp__agent-board__\w+", rule) for rule in added)


def test_the_persons_own_server_of_our_name_is_kept_and_gets_no_permission(home):
    save(home, CLAUDE_STATE, {"mcpServers": {"agent-board": {"command": "mine"}}})
    save(home, CODEX_CONFIG, '[mcp_servers.agent-board]\ncommand = "mine"\n')
    before = users_files(home)
    assert problem_codes(setup(home, "codex", "claude", "--trust")) == ["server_name_taken"] * 2
    assert "permissions" not in load(home, CLAUDE_SETTINGS)
    assert load(home, CODEX_CONFIG)["mcp_servers"] == {"agent-board": {"command": "mine"}}
    setup(home, "--remove")
    assert users_files(home) == before


def test_every_skill_is_installed_but_never_over_the_persons_own(home):
    skills = sorted(Path(templates.FOLDER, "skills").glob("agent-board*/SKILL.md"))
    mine = save(home, f".claude/skills/{skills[0].parent.name}/SKILL.md", "Mine")
    assert f"Kept your own {mine}" in home.run("setup", "codex", "claude").stdout
    for skill in skills:
        installed = home.path / ".codex/skills" / skill.parent.name / "SKILL.md"
        assert installed.read_bytes() == skill.read_bytes()
    setup(home, "--remove")
    assert mine.read_text() == "Mine"


@pytest.mark.parametrize(
    ("version", "known", "unknown"),
    [
        (None, {"PermissionRequest", "PostToolUseFailure"}, {"StopFailure", "Elicitation"}),
        ("2.0.0", {"Stop", "PostToolUse"}, {"PermissionRequest", "PostToolUseFailure"}),
        ("2.1.84", {"StopFailure", "PostToolUseFailure"}, {"PermissionDenied", "PostToolBatch"}),
        ("2.1.330", {"PostToolBatch"}, {"Interrupt", "PostToolUseFailure"}),
        ("2.1.358", {"PostToolBatch", "Interrupt"}, {"PreToolUse", "PostToolUseFailure"}),
    ],
)
def test_claude_gets_only_the_events_that_its_version_knows(home, version, known, unknown):
    if version:
        claude_release(home, version)
    setup(home, "claude")
    hooks = load(home, CLAUDE_SETTINGS)["hooks"]
    assert known <= hooks.keys()
    assert not unknown & hooks.keys()
    [after_a_tool] = hooks["PostToolUse"]
    assert ("matcher" in after_a_tool) == ("PostToolBatch" in hooks)
    assert ("asyncRewake" in json.dumps(hooks["Stop"])) == ("PostToolBatch" in hooks)


def test_an_upgrade_of_claude_swaps_our_hooks_and_can_still_be_removed(home):
    save(home, CLAUDE_SETTINGS, '{"hooks": {"PostToolUse": [ ]}}')
    claude_release(home, "2.1.84")
    before = users_files(home)
    setup(home, "claude")
    claude_release(home, "2.1.358")
    setup(home, "claude")
    assert "PostToolUseFailure" not in load(home, CLAUDE_SETTINGS)["hooks"]
    assert setup(home, "claude", env={"PATH": "/usr/bin:/bin"})["changes"] == []
    claude_release(home, "2.1.84")
    setup(home, "--remove")
    assert users_files(home) == before


@pytest.mark.parametrize("by_flag", [True, False])
def test_the_board_chosen_at_setup_is_the_one_shown_afterwards(home, by_flag):
    board = str(home.path / "notes/work.md")
    settings = save(home, ".config/agent-board/config.toml", "# Mine\n")
    flags, env = (["--progress-file", board], {}) if by_flag else ([], {"AGENT_BOARD_FILE": board})
    setup(home, "claude", "--lang", "zh-TW", *flags, env=env)
    send_prompt(home, *commands(home, CLAUDE_SETTINGS, "UserPromptSubmit"))
    assert home.board()["counts"]["working"] == 1
    assert load(home, str(settings)) == {"lang": "zh-TW", "progress_file": board}
    assert settings.read_text().startswith("# Mine\n")
