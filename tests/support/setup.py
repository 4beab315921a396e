"""Small helpers for the tests of setup and doctor."""

import json
import subprocess
import tomllib

CODEX_HOOKS = ".codex/hooks.json"
CODEX_CONFIG = ".codex/config.toml"
CLAUDE_SETTINGS = ".claude/settings.json"
CLAUDE_STATE = ".claude.json"


def save(home, name, content):
    path = home.path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        content = json.dumps(content, indent=2) + "\n"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load(home, name):
    text = (home.path / name).read_text("utf-8-sig")
    return tomllib.loads(text) if name.endswith(".toml") else json.loads(text)


def setup(home, *args, **options):
    return json.loads(home.call("setup", *args, "--json", **options).stdout)


def doctor(home, **options):
    done = home.call("doctor", "--json", check=False, **options)
    report = json.loads(done.stdout)
    assert done.returncode == (not report["ok"]) == bool(problem_codes(report))
    return report


def users_files(home):
    """Everything in the home but the board's data folder."""
    return {name: data for name, data in home.files().items() if not name.startswith(".local")}


def group(command, **extra):
    return {**extra, "hooks": [{"type": "command", "command": command}]}


def commands(home, name, event):
    groups = load(home, name)["hooks"][event]
    return [handler["command"] for each in groups for handler in each["hooks"]]


def problem_codes(report):
    owners = [report, *report["agents"]]
    return [problem["code"] for owner in owners for problem in owner.get("problems", [])]


def claude_release(home, version):
    """Put a `claude` on PATH that only tells its version."""
    save(home, "bin/claude", f"#!/bin/sh\necho '{version} (Claude Code)'\n").chmod(0o755)
    home.env["PATH"] = f"{home.path}/bin:/usr/bin:/bin"


def send_prompt(home, command, shell="sh", session="one"):
    """Run an installed hook command as an agent does."""
    payload = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": session,
        "cwd": str(home.project),
        "prompt": "Rename the billing module",
    }
    return subprocess.run(
        [shell, "-c", command],
        input=json.dumps(payload),
        env=home.env,
        capture_output=True,
        text=True,
        timeout=60,
    )
