import asyncio
import os
import shutil
from pathlib import Path

import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client

from agent_board import templates
from agent_board.board.store import hook_log
from agent_board.setup_cmds.parts.launcher import launcher_values, render_launcher
from tests.support.sandbox import Home
from tests.support.setup import (
    CLAUDE_SETTINGS,
    CLAUDE_STATE,
    CODEX_HOOKS,
    commands,
    load,
    save,
    send_prompt,
    setup,
    users_files,
)


@pytest.fixture
def command(home):
    setup(home, "claude")
    return commands(home, CLAUDE_SETTINGS, "UserPromptSubmit")[0]


def repoint(home, **values):
    launcher = render_launcher(launcher_values(home.paths) | values)
    Path(home.paths.launcher).write_bytes(launcher)


def python_that_exits(home, status):
    python = save(home, "python", f"#!/bin/sh\necho noise >&2\nexit {status}\n")
    python.chmod(0o755)
    return str(python)


@pytest.mark.parametrize("shell", list(filter(shutil.which, ["sh", "bash", "zsh"])))
def test_hooks_run_from_an_awkward_home(tmp_path, shell):
    home = Home(tmp_path / "a b 'c' \"d\" $HOME `e` \\f #@DATA@ 中文")
    before = users_files(home)
    assert setup(home, "codex", "claude", "--trust")["finished"]
    for name in (CODEX_HOOKS, CLAUDE_SETTINGS):
        done = send_prompt(
            home, *commands(home, name, "UserPromptSubmit"), shell, session=name[1:4]
        )
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert home.board()["counts"]["working"] == 2
    home.run("doctor")
    setup(home, "--remove")
    assert users_files(home) == before


@pytest.mark.parametrize("gone", [{"python": "/gone/python"}, {"package": "['/gone']"}])
def test_a_missing_install_is_silent_for_the_agent_and_logged_once(home, command, gone):
    repoint(home, **gone)
    for _ in range(2):
        done = send_prompt(home, command)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    [(_, reason)] = hook_log.recent_failures(home.paths, 0)
    assert "the hook could not run" in reason
    setup(home, "claude")
    assert hook_log.recent_failures(home.paths, 0) == []


def test_a_log_that_cannot_be_written_is_silent_too(home, command):
    repoint(home, python="/gone/python", log="/gone/log")
    done = send_prompt(home, command)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_missing_launcher_is_silent(home, command):
    os.remove(home.paths.launcher)
    done = send_prompt(home, command)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("status", "seen", "is_logged"), [(2, 0, True), (42, 2, False), (143, 0, False)]
)
def test_only_a_deliberate_wake_reaches_the_agent_as_exit_2(home, command, status, seen, is_logged):
    repoint(home, python=python_that_exits(home, status))
    done = send_prompt(home, command)
    assert (done.returncode, done.stderr) == (seen, "")
    assert os.path.exists(home.paths.launcher_log) == is_logged


def test_hooks_run_from_a_checkout_that_is_not_named_after_the_package(home, command):
    """As after an editable install by import hook, which Python does not load without `site`."""
    checkout = home.path / "checkout"
    checkout.symlink_to(Path(templates.FOLDER).parent)
    repoint(home, package=repr([str(checkout)]))
    send_prompt(home, command)
    assert home.board()["counts"]["working"] == 1


@pytest.mark.usefixtures("own_processes")
def test_setup_compiles_the_hook_code(home):
    cache = home.path / "bytecode"
    setup(home, "claude", env={"PYTHONPYCACHEPREFIX": str(cache), "PYTHONDONTWRITEBYTECODE": "1"})
    assert list(cache.rglob("hooks/entry.*.pyc"))


def test_the_registered_server_starts_and_setup_allows_each_of_its_tools(home):
    setup(home, "claude")
    entry = load(home, CLAUDE_STATE)["mcpServers"]["agent-board"]
    server = StdioServerParameters(command=entry["command"], args=entry["args"], env=home.env)

    async def tool_names():
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            return {tool.name for tool in (await session.list_tools()).tools}

    allowed = load(home, CLAUDE_SETTINGS)["permissions"]["allow"]
    served = {f"mcp__agent-board__{name}" for name in asyncio.run(tool_names())}
    assert {"mcp__agent-board__board_report"} < served <= set(allowed)
