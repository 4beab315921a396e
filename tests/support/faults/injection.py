"""Breaking a real command at one of its system calls, with strace."""

import json
import shutil
import subprocess

from tests.support.sandbox import need

KILL = "signal=KILL"
DISK_FULL = "error=ENOSPC"
# The calls that can meet each fault. Patterns, since ARM has only `renameat` and the like.
_CALLS = {
    KILL: ("write", "fsync", "flock", "/^rename", "/^unlink"),
    DISK_FULL: ("write", "fsync", "/^rename"),
}


class Saboteur:
    def __init__(self, home, fault, random):
        self._strace = need(shutil.which("strace"), "strace is not installed")
        self._home, self._fault, self._random = home, fault, random
        self._log = home.path.with_name(f"{home.path.name}.strace")
        self.strikes = self._misses = 0

    def run(self, command, stdin="", usual_calls=3):
        """The finished process, and whether the fault came before the command had ended."""
        calls = self._random.choice(_CALLS[self._fault])
        nth = 1 + int(self._random.expovariate(1 / (1 if calls == "flock" else usual_calls)))
        injection = f"--inject={calls}:{self._fault}:when={nth}"
        done = subprocess.run(
            [self._strace, "-fqq", "-o", self._log, f"--trace={calls}", injection, *command],
            input=json.dumps(stdin),
            # Writing bytecode would take the blows, and change them from one run to the next.
            env={**self._home.env, "PYTHONDONTWRITEBYTECODE": "1"},
            cwd=self._home.project,
            capture_output=True,
            text=True,
            timeout=120,
        )
        log = self._log.read_text()
        struck = "killed by SIGKILL" in log or "(INJECTED)" in log
        assert struck or done.returncode == 0, done.stderr
        self.strikes += struck
        self._misses = 0 if struck else self._misses + 1
        assert self._misses < 50, "strace injects nothing here"
        return done, struck
