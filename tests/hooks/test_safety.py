"""Hooks never hurt the agent, and never lose what they were told."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_board.board.core.times import DAY
from agent_board.board.store.progress_file import board_lock
from agent_board.setup_cmds.parts.launcher import hook_arguments
from tests.support.drive import Session, board_after, journal, titles
from tests.support.installed import Installed, outline
from tests.support.sandbox import need

PROMPT = {
    "hook_event_name": "UserPromptSubmit",
    "session_id": "s",
    "cwd": "/p",
    "prompt": "Do some work",
}
BAD_INPUT = {
    "empty": b"",
    "malformed": b'{"session_id": ',
    "not UTF-8": b'{"prompt": "\xff\xfe"}',
    "not an object": b"[1]",
    "no session": b'{"hook_event_name": "Stop"}',
    "wrong types": json.dumps({**PROMPT, "prompt": [1], "tool_name": 1, "cwd": 2}).encode(),
    "nested": b"[" * 100_000,
    "oversized": b'{"prompt": "' + b"x" * 33 * 1024 * 1024 + b'"}',
}

# One process for all of a session's hooks: they race harder with no start-up between them.
MANY_HOOKS = """
import json, os, sys
from agent_board.hooks.handling import Call, Paths, run_hook

for args, payload in json.load(sys.stdin):
    run_hook(Call(Paths(*sys.argv[1:]), args, os.getppid()), payload)
"""


def every_command(hooks):
    return {
        handler["command"]
        for groups in hooks.hooks.values()
        for group in groups
        for handler in group["hooks"]
    }


@pytest.mark.parametrize("agent", ["codex", "claude"])
@pytest.mark.parametrize("kind", BAD_INPUT)
def test_bad_input_exits_0_in_silence_and_the_board_says_that_hooks_are_broken(home, agent, kind):
    hooks = Installed(home, agent)
    for command in every_command(hooks):
        done = hooks.run(command, BAD_INPUT[kind])
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    board = home.board()
    assert not any(board["counts"].values())
    assert "agent-board doctor" in board["notices"][0]
    assert "Hooks are broken" in home.call().stdout
    assert "⚠" in home.call("--status").stdout
    assert board_after(home, 2 * DAY)["notices"] == []


def test_a_read_only_folder_is_silent(home):
    hooks = Installed(home, "codex")
    (command,) = hooks.commands(PROMPT)
    need(os.geteuid() != 0 or shutil.which("setpriv"), "setpriv is not installed")
    folder = home.progress.parent
    folder.chmod(0o500)
    # Root ignores modes unless it gives that right up.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run(
        [*unprivileged, "/bin/sh", "-c", command],
        input=json.dumps(PROMPT).encode(),
        env=home.env,
        capture_output=True,
    )
    folder.chmod(0o700)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not home.progress.exists()


def test_the_failure_log_is_bounded(home):
    for _ in range(60):
        home.run("--codex-event", stdin="x" * 5000)
    assert len((home.progress.parent / "hook-failures.log").read_text().splitlines()) == 50


def test_unknown_flags_and_events_do_not_fail_a_hook(home):
    done = home.run(
        "--codex-event", "--later-flag", stdin={**PROMPT, "hook_event_name": "LaterEvent"}
    )
    assert (done.stdout, outline(home.board())) == ("", "-")


def test_half_a_surrogate_pair_does_not_lose_the_event(home):
    Session(home).prompt("Fix the icon \ud83d")
    assert titles(home.board()["working"]) == ["Fix the icon"]


def test_a_disabled_run_leaves_only_its_sessions_name(home):
    Session(home, env={"AGENT_BOARD_DISABLE": "1"}).fire("SessionStart").prompt()
    files = {name: data for name, data in home.files().items() if data is not None}
    assert files == {".local/share/agent-board/unrecorded/claude.session-one": b""}


def test_an_ordinary_tool_call_leaves_the_progress_file_alone_and_imports_nothing_slow(home):
    hooks = Installed(home, "codex")
    hooks.fire(PROMPT)
    written, seen = home.progress.stat(), home.board()["working"][0]["updatedAt"]
    call = {
        **PROMPT,
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "ls"},
    }
    assert len(hooks.commands(call)) == 1
    hooks.fire(call)
    assert home.progress.stat().st_ino == written.st_ino
    assert home.board()["working"][0]["updatedAt"] > seen

    script = (
        f"import sys; sys.path += {sys.path}\n"
        "from agent_board.hooks.handling import Call, Paths, run_hook\n"
        "run_hook(Call(Paths(*sys.argv[1:]), ['--codex-event'], 1)); print(*sys.modules)"
    )
    folders = (home.paths.data, home.paths.config, home.paths.progress)
    loaded = subprocess.run(
        [sys.executable, "-I", "-S", "-c", script, *folders],
        input=json.dumps(call),
        env=home.env,
        capture_output=True,
        text=True,
        check=True,
    ).stdout.split()
    assert "agent_board.hooks.recording.reducer" in loaded
    assert not {"re", "json", "typing", "collections", "agent_board.board.markdown.progress"} & set(
        loaded
    )


def test_a_busy_board_delays_only_the_rendering_which_the_next_writer_finishes(home):
    first = Session(home, session_id="first")
    with board_lock(home.paths):
        first.prompt().stop().end()
        assert not home.progress.exists()
        assert home.board()["doneToday"] == ["project · Fix the login bug"]
    Session(home, session_id="second").prompt("Other work here")
    assert "### Fix the login bug" in home.progress.read_text()
    assert len(journal(home)) == 1


def test_files_are_private(home):
    Session(home).prompt().ask().report("Ship it", "- [x] a")
    home.run("ask", "Well?")
    folder = home.progress.parent
    assert {path.stat().st_mode & 0o777 for path in [folder, *folder.rglob("*")]} == {0o700, 0o600}


@pytest.mark.parametrize("damage", [b"{", b"[]", b'{"version": 1}', b"\xff"])
def test_a_damaged_sidecar_costs_a_notice_and_the_session_goes_on(home, damage):
    session = Session(home).prompt()
    Session(home, session_id="other").prompt("Other work here")
    session.sidecar.write_bytes(damage)
    board = home.board()
    assert len(board["notices"]) == 1
    assert session.id not in json.dumps(board)
    assert board["counts"]["working"] == 2  # Its block stands in for it.
    session.ask()
    assert home.board()["counts"]["needs"] == 1
    assert session.id not in home.run("--json").stdout


def test_the_board_says_so_when_the_launcher_is_gone(home):
    hooks = Installed(home, "codex")
    os.unlink(home.paths.launcher)
    assert hooks.fire(PROMPT) == ""
    assert "launcher is gone" in home.board()["notices"][0]


def test_a_sidecar_from_a_later_version_is_never_overwritten(home):
    session = Session(home).prompt()
    session.sidecar.write_text('{"version": 2}')
    done = home.run(
        "--agent-status", "--agent", "claude", stdin={**PROMPT, "session_id": session.id}
    )
    assert "upgrade" in done.stderr
    assert session.sidecar.read_text() == '{"version": 2}'


def test_32_sessions_at_once_lose_nothing_and_leave_hand_written_lines_alone(home):
    mine = "# Notes\n\nMy own words.\n\n## project\n\n### Water the plants\n*  [ ] Ferns\t\n"
    hooks = Installed(home, "codex")
    home.write_progress(mine)
    (report_command,) = {command for command in every_command(hooks) if "--codex-report" in command}

    def work(number):
        origin = {"session_id": f"01a2d5c5-{number}", "cwd": str(home.project)}
        hooks.fire({**PROMPT, **origin})
        tool = {**origin, "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {}}
        (tool_command,) = hooks.commands(tool)
        report_flags = [*hook_arguments(report_command), "--session", origin["session_id"]]
        calls = []
        for done in range(1, 26):
            steps = [f"- [{'x' if step < done else ' '}] Step {step}" for step in range(26)]
            calls.append((hook_arguments(tool_command), tool))
            calls.append((report_flags, {"title": f"Task {number}", "steps": steps}))
        folders = (home.paths.data, home.paths.config, home.paths.progress)
        done = subprocess.run(
            [sys.executable, "-I", "-c", MANY_HOOKS, *folders],
            input=json.dumps(calls).encode(),
            env=home.env,
            capture_output=True,
        )
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(work, range(32)))
    board = home.board()
    assert board["notices"] == []
    assert sorted((row["title"], row["done"]) for row in board["working"]) == sorted(
        (f"Task {n}", 25) for n in range(32)
    )
    assert sorted(journal(home)) == sorted(
        f"project · Task {n} · Step {step}" for n in range(32) for step in range(25)
    )
    text = home.progress.read_text()
    assert text.startswith(mine)
    assert (text.count("<!-- auto "), text.count("- [x] Step")) == (32, 32 * 25)
    assert not [name for name in home.files() if name.endswith((".lock", ".tmp"))]
