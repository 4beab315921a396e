"""Setup, removal and doctor for Gemini CLI, Copilot CLI and Cursor."""

import json
import sys

import pytest

from tests.support.configured import CONFIGS, Configured
from tests.support.setup import load, problem_codes, save, setup, users_files

AGENTS = sorted(CONFIGS)
OTHER_SERVER = {"mcpServers": {"notes": {"command": "notes-server", "args": []}}}
THEIR_HOOK = {"command": "./hooks/audit.sh"}
THEIR_FILES = {
    ".gemini/settings.json": '// mine\n{"general": {"vimMode": true}}\n',
    ".gemini/policies/mine.toml": "# mine\n",
    ".copilot/hooks/mine.json": {"version": 1, "hooks": {}},
    ".copilot/mcp-config.json": OTHER_SERVER,
    ".cursor/hooks.json": {"version": 1, "hooks": {"stop": [THEIR_HOOK]}},
    ".cursor/mcp.json": OTHER_SERVER,
    ".cursor/cli-config.json": {"version": 1, "permissions": {"allow": ["Shell(ls)"], "deny": []}},
}
SAVED_AS = {
    "plain": lambda data: data,
    "bom-crlf": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    "no-final-newline": bytes.rstrip,
}


def doctor(home):
    return problem_codes(json.loads(home.call("doctor", "--json", check=False).stdout))


@pytest.mark.parametrize("agent", AGENTS)
def test_removal_leaves_an_empty_home_empty(home, agent):
    before = users_files(home)
    setup(home, agent)
    assert any(name.endswith("skills/agent-board/SKILL.md") for name in users_files(home))
    assert doctor(home) == []
    setup(home, agent, "--remove")
    assert users_files(home) == before


@pytest.mark.parametrize("style", SAVED_AS)
def test_bare_setup_finds_them_and_removal_gives_every_byte_back(home, style):
    for name, content in THEIR_FILES.items():
        path = save(home, name, content)
        path.write_bytes(SAVED_AS[style](path.read_bytes()))
    before = users_files(home)
    setup(home, "--dry-run")
    assert users_files(home) == before

    assert {each["agent"] for each in setup(home)["agents"]} >= set(AGENTS)
    installed = users_files(home)
    assert load(home, ".cursor/hooks.json")["hooks"]["stop"][0] == THEIR_HOOK
    for name in (".cursor/mcp.json", ".copilot/mcp-config.json"):
        assert list(load(home, name)["mcpServers"]) == ["notes", "agent-board"]
    allowed = load(home, ".cursor/cli-config.json")["permissions"]["allow"]
    assert {"Shell(ls)", "Mcp(agent-board:board_report)"} <= set(allowed)
    setup(home)
    assert users_files(home) == installed

    setup(home, "--remove")
    assert users_files(home) == before


def test_cursors_version_stays_for_hooks_that_the_person_added_later(home):
    setup(home, "cursor")
    config = load(home, ".cursor/hooks.json")
    config["hooks"]["stop"].append(THEIR_HOOK)
    save(home, ".cursor/hooks.json", config)
    setup(home, "cursor", "--remove")
    assert load(home, ".cursor/hooks.json") == {"hooks": {"stop": [THEIR_HOOK]}, "version": 1}


@pytest.mark.parametrize("agent", AGENTS)
def test_a_file_in_the_way_refuses_the_setup_and_changes_nothing(home, agent):
    save(home, CONFIGS[agent], "{ not ours")
    before = home.files()
    assert CONFIGS[agent] in home.call("setup", agent, check=False).stderr
    assert users_files(home) == {n: c for n, c in before.items() if not n.startswith(".local")}


def test_copilots_tools_are_not_allowed_for_someone_elses_server_of_our_name(home):
    save(home, ".copilot/mcp-config.json", {"mcpServers": {"agent-board": {"command": "theirs"}}})
    assert problem_codes(setup(home, "copilot")) == ["server_name_taken"]
    assert not (home.path / ".copilot/hooks/agent-board-tools.json").exists()


@pytest.mark.parametrize(
    ("agent", "variable", "config"),
    [
        ("gemini", "GEMINI_CLI_HOME", CONFIGS["gemini"]),
        ("copilot", "COPILOT_HOME", "hooks/agent-board.json"),
    ],
)
def test_the_agents_variable_moves_its_files(home, agent, variable, config):
    setup(home, agent, env={variable: str(home.path / "moved")})
    assert (home.path / "moved" / config).exists()
    assert not (home.path / f".{agent}").exists()


@pytest.mark.parametrize("style", SAVED_AS)
@pytest.mark.parametrize(
    ("agent", "settings"),
    [
        ("gemini", '"hooksConfig": {"enabled": false}'),
        ("gemini", '"hooksConfig": {"disabled": ["agent-board"]}'),
        ("gemini", '"security": {"allowedExtensions": ["example"]}'),
        ("copilot", '"disableAllHooks": true'),
    ],
)
def test_doctor_finds_hooks_switched_off_in_settings_with_comments(home, agent, settings, style):
    setup(home, agent)
    text = f'// mine\n{{"url": "http://localhost/*", /* why */ {settings}}}\n'
    save(home, f".{agent}/settings.json", SAVED_AS[style](text.encode()))
    assert doctor(home) == ["hooks_off"]


@pytest.mark.parametrize(
    ("sandbox", "variable", "is_on"),
    [
        (True, "", sys.platform != "darwin"),
        ("sandbox-exec", "", False),
        ({"enabled": True, "command": "podman"}, "", True),
        (False, "docker", True),
        ({"enabled": False}, "", False),
        (True, "false", False),
    ],
)
def test_setup_and_doctor_say_that_geminis_sandbox_hides_sessions(home, sandbox, variable, is_on):
    settings = json.dumps({"tools": {"sandbox": sandbox}}).encode()
    save(home, ".gemini/settings.json", settings)
    home.env["GEMINI_SANDBOX"] = variable
    assert ("sandbox is on" in home.run("setup", "gemini", check=False).stdout) == is_on
    assert doctor(home) == ["sandboxed"] * is_on
    assert (home.path / ".gemini/settings.json").read_bytes() == settings


@pytest.mark.parametrize("agent", AGENTS)
def test_doctor_finds_missing_hooks(home, agent):
    setup(home, agent)
    (home.path / CONFIGS[agent]).unlink()
    assert doctor(home) == ["out_of_date"]


@pytest.mark.parametrize("agent", AGENTS)
def test_every_hook_is_silent_and_succeeds_on_bad_input_and_without_the_launcher(home, agent):
    hooks = Configured(home, agent)
    commands = {
        handler.get("bash") or handler["command"]
        for event, entries in hooks.hooks.items()
        if (agent, event) != ("cursor", "preToolUse")  # It abstains, by exit 1.
        for entry in entries
        for handler in entry.get("hooks", [entry])
    }
    runs = [hooks.run(command, stdin) for command in commands for stdin in (b"{", b'{"a": 1}')]
    (home.path / home.paths.launcher).unlink()
    runs += [hooks.run(command, b"{}") for command in commands]
    assert {(done.returncode, done.stdout, done.stderr) for done in runs} == {(0, b"", b"")}
