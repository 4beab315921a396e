"""A throw-away home in which tests run the installed `agent-board`."""

import io
import json
import os
import subprocess
import sys
import termios
import threading
import time
from contextlib import chdir, suppress
from pathlib import Path
from unittest import mock

import pytest

from agent_board.board.system.paths import Paths
from agent_board.cli.main import main

CHECKOUT = Path(__file__).parents[2]
TOOLS = Path(os.environ.get("AGENT_BOARD_TEST_TOOLS") or CHECKOUT / ".tools")
PROGRAM = Path(sys.executable).with_name("agent-board")


class Home:
    def __init__(self, path):
        self.path = path
        self.project = path / "project"
        self.project.mkdir(parents=True)
        self.env = {"HOME": str(path), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC"}
        self.env["AGENT_BOARD_WATCHER"] = "0"  # On a Mac, any test's hooks would start one.
        data = path / ".local/share/agent-board"
        self.progress = data / "progress.md"
        self.paths = Paths(str(data), str(path / ".config/agent-board"), str(self.progress))

    def run(self, *args, stdin="", env=None, check=True, cwd=None):
        """Run the program as a process of its own."""
        done = subprocess.run(
            [PROGRAM, *map(str, args)],
            input=stdin if isinstance(stdin, str) else json.dumps(stdin),
            env={**self.env, **(env or {})},
            cwd=cwd or self.project,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def call(self, *args, stdin="", env=None, check=True, cwd=None):
        """The same in this process, which is far quicker. Use `run` if the process matters."""
        text = stdin if isinstance(stdin, str) else json.dumps(stdin)
        done = self.in_process(main, args, text.encode(), env, cwd)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def on_terminal(self, *args, with_errors=False):
        """What the program prints on a terminal of 80 columns, without colours."""
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        env, printed = {**self.env, "NO_COLOR": "1"}, b""
        streams = {"stdout": theirs, "stderr": theirs if with_errors else None}
        with subprocess.Popen([PROGRAM, *args], **streams, env=env, cwd=self.project):
            os.close(theirs)
            with open(ours, "rb", buffering=0) as screen, suppress(OSError):  # Linux ends it so.
                while piece := screen.read(65536):
                    printed += piece
        return printed.decode().replace("\r\n", "\n")

    def in_process(self, entry, args, stdin, env=None, cwd=None):
        """Call an entry point with the arguments, streams, environment and parent of a child."""
        assert threading.current_thread() is threading.main_thread(), "threads need `run`"
        argv = [str(PROGRAM), *map(str, args)]
        given, out, err = (io.TextIOWrapper(io.BytesIO(b), "utf-8") for b in (stdin, b"", b""))
        try:
            with (
                mock.patch.dict(os.environ, {**self.env, **(env or {})}, clear=True),
                mock.patch.multiple(sys, argv=argv, stdin=given, stdout=out, stderr=err),
                mock.patch.object(os, "getppid", os.getpid),
                chdir(cwd or self.project),
            ):
                time.tzset()
                status = entry()
        except SystemExit as leaving:
            status = leaving.code or 0
        finally:
            time.tzset()
        return subprocess.CompletedProcess(
            argv, status, out.detach().getvalue(), err.detach().getvalue()
        )

    def board(self, *args):
        return json.loads(self.call("--json", *args).stdout)

    def write_progress(self, content):
        self.progress.parent.mkdir(parents=True, exist_ok=True)
        self.progress.write_bytes(content if isinstance(content, bytes) else content.encode())

    def files(self):
        """Every file and folder under the home, for comparing before and after."""
        return {
            str(path.relative_to(self.path)): path.read_bytes() if path.is_file() else None
            for path in self.path.rglob("*")
        }


def wait_until(condition, seconds=60):
    """The first true result of `condition`."""
    deadline, pause = time.monotonic() + seconds, 0.005
    while not (result := condition()):
        assert time.monotonic() < deadline, "the awaited condition never held"
        time.sleep(pause)
        pause = min(2 * pause, 0.1)
    return result


def need(value, reason):
    """Skip for want of a test tool; in CI that is a failure."""
    if not value:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return value
