"""What the drivers of all agents share."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import psutil

from tests.support.harness.model import Model
from tests.support.harness.processes import family, is_alive, kill, named
from tests.support.harness.steps import McpCall, Shell
from tests.support.harness.terminal import Terminal
from tests.support.sandbox import TOOLS, need, wait_until

DUMMY_KEY = "-".join(["dummy", "key", "for", "the", "scripted", "model"])


class Run:
    """A headless run in progress."""

    stdin = subprocess.DEVNULL

    def __init__(self, command, cwd, env, log):
        self._log = log
        with log.open("wb") as output:
            self._popen = subprocess.Popen(
                command, cwd=cwd, env=env, stdin=self.stdin, stdout=output, stderr=output
            )
        self.process = psutil.Process(self._popen.pid)

    def screen(self):
        return self._log.read_text()

    def wait(self):
        """The exit status."""
        return self._popen.wait(120)


class Host(Run):
    """An editor or an app that talks to its agent in JSON lines on standard input."""

    stdin = subprocess.PIPE

    def send(self, message):
        self._popen.stdin.write(json.dumps(message).encode() + b"\n")
        self._popen.stdin.flush()

    def heard(self, **fields):
        """Wait for the first message that has these fields."""

        def found():
            lines = self.screen().split("\n")[:-1]
            messages = (json.loads(line) for line in lines if line.startswith("{"))
            return next((each for each in messages if fields.items() <= each.items()), None)

        return wait_until(found)

    def close(self):
        self._popen.stdin.close()


class Agent:
    """One installed agent in a throw-away home, with a scripted model of its own.

    A driver sets the attributes below, and defines `configure`, `headless_arguments`,
    `resume_arguments`, `tui_arguments`, `shell_call`, `mcp_call` and `subagent_call`.
    """

    name: str  # Of the program, and of the agent on the board.
    prefix = ""  # Its folder under the tools, if it has one of its own.
    launcher = ()  # A command that the TUI is started through.
    wire: object
    ready: str  # On the screen once the TUI takes a prompt.
    permission_dialog: str  # On the screen while it asks whether to run a command.

    def __init__(self, home):
        self.program = TOOLS / self.prefix / "node_modules/.bin" / self.name
        need(self.program.exists(), f"{self.name} is not installed: see .ci/install.d")
        node = need(shutil.which("node"), "Node.js is not installed")
        self.home = home
        self.sessions = []
        self.model = Model(self.wire, self._translate)
        # Short, because sockets go here and their paths are limited to about 100 bytes.
        self.scratch = Path(tempfile.mkdtemp(prefix="ab-"))
        folders = [str(self.program.parent), *home.env["PATH"].split(":"), str(Path(node).parent)]
        home.env["PATH"] = ":".join(dict.fromkeys(folders))
        self.env = {"TMPDIR": str(self.scratch), "SHELL": "/bin/bash"}
        self.configure()

    def connect(self):
        """Put the agent on the board, as a user would."""
        return self.home.run("setup", self.name, "--trust")

    def start(self, prompt, *arguments, env=None):
        """Start a headless run."""
        return self._spawn([*self.headless_arguments(prompt), *arguments], env)

    def resume(self, prompt):
        """Start a headless run that continues the latest conversation."""
        return self._spawn(self.resume_arguments(prompt), None)

    def run(self, prompt, *arguments, env=None, status=0):
        """Run headless to the end, and return what was printed."""
        run = self.start(prompt, *arguments, env=env)
        assert run.wait() == status, run.screen()
        return run.screen()

    def tui(self, *arguments, env=None):
        """Open the terminal interface, ready for a prompt."""
        command = [*self.launcher, self.program, *self.tui_arguments(), *arguments]
        socket = self.scratch / f"{len(self.sessions)}.tmux"
        terminal = Terminal(command, socket, self.home.project, self._environment(env))
        self.sessions.append(terminal)
        terminal.wait_for(self.ready)
        return terminal

    def approve(self, terminal):
        terminal.press_until_gone("1", self.permission_dialog)

    def deny(self, terminal):
        """Choose "No", whose number depends on the command."""
        terminal.wait_for(self.permission_dialog)
        number = wait_until(lambda: re.search(r"(\d)\. No\b", terminal.screen()))[1]
        terminal.press_until_gone(number, self.permission_dialog)

    def escape(self, terminal):
        terminal.press_until_gone("Escape", self.permission_dialog)

    def kill(self, session):
        """`kill -9` a run or TUI and its npm launcher. Its hooks and servers are left orphans."""
        processes = [session.process, *named(self.name, family(session.process))]
        kill(processes)
        wait_until(lambda: not any(map(is_alive, processes)))

    def wait_until_shown(self, folder):
        """Only OpenCode 2 records which sessions its terminals show."""

    def shut_down(self, terminal):
        """End it and any server that it started, as a reboot would."""
        self.kill(terminal)

    def close(self):
        """Clean up, once the processes have ended."""
        for session in self.sessions:
            if isinstance(session, Host):
                session.close()
        self.model.close()
        shutil.rmtree(self.scratch)

    def _spawn(self, arguments, env, kind=Run):
        command = [self.program, *arguments]
        log = self.scratch / f"{len(self.sessions)}.log"
        self.sessions.append(kind(command, self.home.project, self._environment(env), log))
        return self.sessions[-1]

    def _environment(self, extra):
        return {**self.home.env, **self.env, **(extra or {})}

    def _translate(self, step):
        if isinstance(step, Shell):
            return self.shell_call(step)
        return self.mcp_call(step) if isinstance(step, McpCall) else step
