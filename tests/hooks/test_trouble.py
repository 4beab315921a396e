"""The board says that hooks are broken for as long as they are, and no longer."""

import json
import sys
import time
from pathlib import Path

import pytest

from agent_board.board.core.times import DAY, utc_text
from agent_board.board.store import hook_log
from tests.support.drive import Session, board_after
from tests.support.installed import CONFIGS, Installed
from tests.support.setup import load, problem_codes, save, setup

PROMPT = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Do some work"}
CALL = {**PROMPT, "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {}}
AGENTS = ("claude", "codex", "copilot", "cursor", "gemini", "opencode")


@pytest.fixture
def codex(home):
    return Installed(home, "codex")


def notice(home):
    return "\n".join(home.board()["notices"])


def send_bad_input(hooks):
    hooks.run(*hooks.commands(PROMPT), b"{")


def run_without_python(hooks):
    launcher = Path(hooks.home.paths.launcher)
    text = launcher.read_text()
    launcher.write_text(text.replace(sys.executable, "/gone/python"))
    hooks.fire(PROMPT)
    launcher.write_text(text)


@pytest.mark.parametrize("fail", [send_bad_input, run_without_python])
def test_the_notice_goes_when_that_agents_hooks_work_again(home, codex, fail):
    claude = Installed(home, "claude")
    codex.fire(PROMPT)
    fail(codex)
    claude.fire(PROMPT)
    assert "codex: " in notice(home)
    [problem] = json.loads(home.call("doctor", "--json", check=False).stdout)["problems"]
    assert (problem["code"], problem["mend"]) == ("hook_failures", "agent-board setup codex")
    codex.fire(CALL)
    assert notice(home) == ""
    assert "Hook failure at" in home.call("doctor").stdout


def test_neither_many_failures_nor_a_setup_of_one_agent_hides_anothers(home, codex):
    claude = Installed(home, "claude")
    send_bad_input(codex)
    for _ in range(60):
        hook_log.record_failure(home.paths, "claude: bad input", time.time())
    claude.fire(PROMPT)
    assert "codex: " in notice(home)
    setup(home, "claude")
    assert "codex: " in notice(home)


def test_a_tool_call_does_not_hide_a_write_that_still_fails(home, codex):
    home.write_progress(b"\xff")
    codex.fire(PROMPT)
    codex.fire(CALL)
    assert "hook_failures" in home.call("doctor", "--json", check=False).stdout
    home.write_progress("")
    codex.fire({**PROMPT, "hook_event_name": "Stop"})
    assert notice(home) == ""


def test_a_failure_logged_in_whole_seconds_is_not_mended_by_its_own_event(home, codex):
    codex.fire(PROMPT)
    at = json.loads(Session(home, "codex", "s").sidecar.read_text())["updated"]
    Path(home.paths.hook_log).write_text(f"{utc_text(at)} codex: it failed\n")
    assert "it failed" in notice(home)


def test_removal_is_a_notice_until_setup_runs_again(home, codex):
    codex.fire(PROMPT)
    setup(home, "--remove")
    before = home.files()
    assert "hooks were removed from codex" in notice(home)
    assert home.files() == before
    assert board_after(home, 2 * DAY)["notices"]
    setup(home, "codex")
    assert notice(home) == ""


def test_removing_one_agent_is_a_notice_only_while_its_sessions_may_be_running(home, codex):
    Installed(home, "claude").fire(PROMPT)
    codex.fire(PROMPT)
    setup(home, "codex", "--remove")
    setup(home, "claude")
    assert notice(home).endswith("hooks were removed from codex")
    assert board_after(home, 2 * DAY)["notices"] == []


def test_removing_one_config_folder_says_nothing_of_anothers_sessions(home, codex):
    other = {"CODEX_HOME": str(home.path / "other")}
    setup(home, "codex", env=other)
    Session(home, "codex").prompt()
    setup(home, "codex", "--remove", env=other)
    assert notice(home) == ""
    setup(home, "codex", env=other)
    setup(home, "codex", "--remove")
    assert "removed from codex" in notice(home)


def test_a_board_that_only_scripts_feed_has_no_notice(home):
    home.call("--agent-status", stdin={"session_id": "s", "state": "working", "title": "Build"})
    setup(home, "codex")
    setup(home, "--remove")
    board = home.board()
    assert (board["counts"]["working"], board["notices"]) == (1, [])


@pytest.mark.parametrize("has_counts", [True, False])
def test_hooks_deleted_from_any_agents_files_are_a_notice(home, has_counts):
    setup(home, *AGENTS, "--trust")
    receipt = load(home, home.paths.install_record)
    hook_files = {each["agent"]: each.pop("hooks") for each in receipt["installs"]}
    if not has_counts:
        save(home, home.paths.install_record, receipt)
    assert notice(home) == ""
    for agent in AGENTS:
        [path] = map(Path, hook_files[agent])
        content = path.read_bytes()
        path.write_text("{}")
        assert notice(home).endswith(f"hooks were removed from {agent}")
        path.write_bytes(content)


def test_another_layout_is_no_notice_but_one_lost_hook_is_even_behind_a_replaced_link(home):
    (link := home.path / CONFIGS["claude"]).parent.mkdir()
    link.symlink_to(save(home, "dotfiles/claude.json", "{}"))
    setup(home, "claude")
    settings = json.loads(link.read_text())
    link.unlink()
    link.write_text(json.dumps(settings, sort_keys=True))
    assert notice(home) == ""
    del settings["hooks"]["PermissionRequest"]
    link.write_text(json.dumps(settings))
    assert "removed from claude" in notice(home)
    report = json.loads(home.call("doctor", "--json", check=False).stdout)
    assert problem_codes(report) == ["out_of_date"]
    setup(home, "claude")
    assert notice(home) == ""
