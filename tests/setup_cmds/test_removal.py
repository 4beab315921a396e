import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.setup import (
    CLAUDE_SETTINGS,
    CLAUDE_STATE,
    CODEX_CONFIG,
    CODEX_HOOKS,
    commands,
    group,
    load,
    save,
    send_prompt,
    setup,
    users_files,
)

HOOKS = json.dumps({"hooks": {"Stop": [group("say 好")]}}, indent=4) + "\n"
TOML = '# Mine\nmodel = "x"\n\n[mcp_servers.docs]\ncommand = "docs"  # Why\n\n# The end\n'
SAVED = {
    "as usual": (HOOKS, TOML),
    "on Windows": tuple("\ufeff" + text.replace("\n", "\r\n") for text in (HOOKS, TOML)),
    "unterminated": (json.dumps(json.loads(HOOKS)), TOML.rstrip()),
    "with empty parts": ('{\n\t"hooks": {}\n}', "[hooks.state]\n\n[mcp_servers]\n"),
    "empty": ("", ""),
    "inline": ('{"hooks":{"Stop":[ ]},"mcpServers":{ }}', "hooks = {}\nmcp_servers = { } # None\n"),
    "inline, with parts": (
        '{"permissions": {"allow": [\n]}, "mcpServers": {"agent-board": { }}}',
        'a = {}\nhooks = { Stop = [] }\nmcp_servers={ docs = { command = "docs" } }\n',
    ),
    "under our name": ('{"permissions": {}}', "hooks.state = {  }\n[mcp_servers.agent-board]\n"),
    "inline, with dotted keys": (
        "{}",
        'hooks = { state.a.enabled = true, state."b c".trusted_hash = "x" }  # Mine\r\n'
        'mcp_servers = { docs.command = "x", docs.args = ["a"] }\r\n',
    ),
    "inline, under our name": ("{ }", "[mcp_servers]\nagent-board = { }\n[hooks]\nstate={}"),
}


def test_removal_takes_away_the_files_and_folders_that_setup_made(home):
    before = users_files(home)
    setup(home, "codex", "claude", "--trust")
    home.write_progress("- [ ] Mine\n")
    assert str(home.progress) in home.run("setup", "--remove").stdout
    assert users_files(home) == before
    assert os.listdir(home.paths.data) == ["progress.md"]


@pytest.mark.parametrize("form", SAVED)
def test_removal_gives_files_back_byte_for_byte(home, form):
    for name in (CODEX_HOOKS, CLAUDE_SETTINGS, CLAUDE_STATE):
        save(home, name, SAVED[form][0])
    save(home, CODEX_CONFIG, SAVED[form][1])
    before = users_files(home)
    setup(home, "codex", "claude", "--trust")
    assert "--codex-event" in commands(home, CODEX_HOOKS, "Stop")[-1]
    assert "agent-board" in load(home, CODEX_CONFIG)["mcp_servers"]
    setup(home, "--remove")
    assert users_files(home) == before


@pytest.mark.parametrize(
    "hooks", ["{}", '{"hooks": {"stop": []}}', '{"hooks": {"stop": [{"command": "mine"}]}}']
)
def test_the_empty_parts_of_other_agents_files_come_back_too(home, hooks):
    save(home, ".cursor/hooks.json", hooks)
    save(home, ".cursor/mcp.json", '{"mcpServers": {}}')
    save(home, ".cursor/cli-config.json", '{"permissions": {"allow": [], "deny": []}}')
    save(home, ".copilot/mcp-config.json", '{\n  "mcpServers": {\n  }\n}')
    before = users_files(home)
    assert setup(home, "cursor", "copilot")["finished"]
    setup(home, "--remove")
    assert users_files(home) == before


@pytest.mark.parametrize("config", ["// Mine\n{}", '{"mcpServers": []}', b"\xff\xfe{\0}\0"])
def test_a_bare_removal_passes_over_the_config_of_an_agent_that_was_never_set_up(home, config):
    save(home, ".cursor/mcp.json", config)
    before = users_files(home)
    setup(home, "claude")
    statuses = {each["agent"]: each["status"] for each in setup(home, "--remove")["agents"]}
    assert statuses == {"claude": "removed", "cursor": "absent"}
    assert users_files(home) == before


def test_removal_names_an_unparsable_config_that_has_our_entries_but_no_receipt(home):
    setup(home, "cursor")
    shutil.rmtree(home.paths.data)
    config = home.path / ".cursor/mcp.json"
    config.write_text(f"// Mine\n{config.read_text()}")
    assert "mcp.json is not valid JSON" in setup(home, "--remove", check=False)["errors"][0]


def test_an_empty_inline_table_comes_back_without_a_receipt_too(home):
    config = save(home, CODEX_CONFIG, "hooks = {}\n")
    setup(home, "codex", "--trust")
    os.unlink(home.paths.install_record)
    setup(home, "--remove")
    assert config.read_text() == "hooks = {}\n"


def test_edits_made_in_between_are_kept(home):
    settings, config = save(home, CLAUDE_SETTINGS, HOOKS), save(home, CODEX_CONFIG, TOML)
    setup(home, "codex", "claude", "--trust")
    later = '\n# Added later\n[tui]\ntheme = "dark"\n'
    config.write_text(config.read_text() + later)
    settings.write_text(settings.read_text().replace("{", '{"model":  "opus",', 1))
    skill = next(home.path.glob(".claude/skills/*/SKILL.md"))
    skill.write_text("My version")
    setup(home, "--remove")
    assert config.read_text() == TOML + later
    assert settings.read_text() == HOOKS.replace("{", '{"model":  "opus",', 1)
    assert skill.read_text() == "My version"


def test_a_handler_added_to_our_group_stays(home):
    setup(home, "claude")
    settings = load(home, CLAUDE_SETTINGS)
    settings["hooks"]["Stop"][0]["hooks"] += group("mine")["hooks"]
    save(home, CLAUDE_SETTINGS, settings)
    assert setup(home, "claude")["changes"] == []
    setup(home, "--remove")
    assert load(home, CLAUDE_SETTINGS) == {"hooks": {"Stop": [group("mine")]}}


def test_what_the_person_had_under_our_names_comes_back(home):
    save(home, CLAUDE_SETTINGS, {"permissions": {"allow": ["mcp__agent-board__board_status"]}})
    stale = f'[hooks.state."{home.path / CODEX_HOOKS}:stop:0:0"]\ntrusted_hash = "sha256:00"\n'
    save(home, CODEX_CONFIG, stale)
    before = users_files(home)
    assert setup(home, "codex", "claude", "--trust")["finished"]
    for _ in range(2):
        setup(home, "--remove")
        assert users_files(home) == before


def test_entries_are_recognised_when_the_data_folder_is_lost(home):
    save(home, CLAUDE_SETTINGS, HOOKS)
    save(home, CODEX_CONFIG, TOML)
    setup(home, "codex", "claude", "--trust")
    shutil.rmtree(home.paths.data)
    setup(home, "--remove")
    files = users_files(home)
    assert (files[CLAUDE_SETTINGS], files[CODEX_CONFIG]) == (HOOKS.encode(), TOML.encode())
    assert not [name for name, data in files.items() if data and b"agent-board" in data]


@pytest.mark.parametrize(
    ("agent", "variable", "file"),
    [("codex", "CODEX_HOME", "hooks.json"), ("claude", "CLAUDE_CONFIG_DIR", "settings.json")],
)
def test_two_config_folders_share_a_board_and_the_launcher_goes_last(home, agent, variable, file):
    before = users_files(home)
    for folder in ("work", "play"):
        setup(home, agent, "--trust", env={variable: str(home.path / folder)})
    assert {path.name for path in home.path.iterdir()} == {"work", "play", "project", ".local"}
    setup(home, agent, "--remove", env={variable: str(home.path / "work")})
    send_prompt(home, *commands(home, f"play/{file}", "UserPromptSubmit"))
    assert home.board()["counts"]["working"] == 1
    setup(home, "--remove")
    assert not os.path.exists(home.paths.launcher)
    assert users_files(home) == before


def test_a_file_linked_into_two_config_folders_keeps_our_hooks_until_both_go(home):
    shared = save(home, CLAUDE_SETTINGS, HOOKS)
    (home.path / "work").mkdir()
    (home.path / "work/settings.json").symlink_to(shared)
    work = {"CLAUDE_CONFIG_DIR": str(home.path / "work")}
    setup(home, "claude")
    setup(home, "claude", env=work)
    installed = shared.read_text()
    setup(home, "claude", "--remove")
    assert shared.read_text() == installed
    setup(home, "claude", "--remove", env=work)
    assert shared.read_text() == HOOKS


def test_trust_that_an_edit_left_behind_goes_too(home):
    save(home, CODEX_HOOKS, HOOKS)
    setup(home, "codex", "--trust")
    hooks = load(home, CODEX_HOOKS)
    del hooks["hooks"]["Stop"][0]
    save(home, CODEX_HOOKS, hooks)
    assert not setup(home, "codex")["finished"]
    assert setup(home, "codex", "--trust")["finished"]
    setup(home, "--remove")
    assert not (home.path / CODEX_CONFIG).exists()


KILLED_BEFORE_A_SWAP = """
import os, sys
from agent_board.cli.main import main
target = sys.argv.pop(1)
sys.addaudithook(lambda event, args: event == "os.rename" and args[1] == target and os._exit(9))
main()
"""


@pytest.mark.parametrize("name", [CODEX_CONFIG, CODEX_HOOKS])
@pytest.mark.parametrize("while_removing", [False, True])
def test_removal_cleans_up_after_a_run_that_was_killed(home, name, while_removing):
    save(home, CODEX_HOOKS, HOOKS)
    save(home, CODEX_CONFIG, TOML)
    before = users_files(home)
    if while_removing:
        setup(home, "codex", "--trust")
    arguments = [home.path / name, "setup", "codex", "--remove" if while_removing else "--trust"]
    killed = subprocess.run([sys.executable, "-c", KILLED_BEFORE_A_SWAP, *arguments], env=home.env)
    assert killed.returncode == 9
    setup(home, "--remove")
    assert users_files(home) == before


@pytest.mark.usefixtures("own_processes")
def test_setups_run_at_once_are_all_recorded(home):
    before = users_files(home)
    folders = [{"CODEX_HOME": str(home.path / name)} for name in "abcd"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda env: setup(home, "codex", env=env), folders))
    assert len(setup(home, "--remove")["agents"]) == len(folders)
    assert users_files(home) == before
