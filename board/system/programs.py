"""The one way to run another program."""

import os
import re
import select
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

_GRACE_SECONDS = 15


class TimedOutError(Exception):
    """The program took too long, and was stopped."""


@contextmanager
def started(
    command: Sequence[str],
    *,
    folder: str | None = None,
    env: Mapping[str, str] | None = None,
    keep_stdin: bool = False,
    talks: bool = False,
    one_stream: bool = False,
    detached: bool = False,
) -> Iterator[subprocess.Popen[str]]:
    """It is stopped if it still runs when the block ends. Raises OSError.

    `env` is added to ours. A `detached` program has no terminal, and is killed with its children.
    One that `talks` is for a `Conversation`.
    """
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **(env or {})},
        stdin=None if keep_stdin else subprocess.PIPE if talks else subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if one_stream else subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=detached,
    ) as process:
        try:
            yield process
        finally:
            if process.returncode is None and detached:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            elif process.returncode is None:
                process.terminate()  # Killed outright, it might leave its own children running.
                with suppress(subprocess.TimeoutExpired):
                    process.communicate(timeout=_GRACE_SECONDS)
                process.kill()


class Conversation:
    """Lines to and from a program."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin
        assert process.stdout
        self._input, self._output, self._heard = process.stdin, process.stdout.fileno(), b""

    def send(self, line: str) -> None:
        print(line, file=self._input, flush=True)

    def recv(self, seconds: float) -> bytes:
        """Raises TimeoutError after a silence that long, and OSError if the program has ended."""
        while b"\n" not in self._heard:
            if not select.select([self._output], [], [], seconds)[0]:
                raise TimeoutError("timed out")
            if not (more := os.read(self._output, 65536)):
                raise ConnectionError("it has ended")
            self._heard += more
        line, _, self._heard = self._heard.partition(b"\n")
        return line


def run(
    command: Sequence[str],
    seconds: float | None,
    *,
    given: str | None = None,
    tick: Callable[[], None] | None = None,
    **options: Any,
) -> subprocess.CompletedProcess[str]:
    """Run it to its end, with the options of `started`. Raises OSError and TimedOutError.

    `given` is its standard input. With `tick` there is no limit: it is called every `seconds`.
    """
    with started(command, talks=given is not None, **options) as process:
        while True:
            try:
                printed = process.communicate(given, seconds)
                return subprocess.CompletedProcess(command, process.returncode, *printed)
            except subprocess.TimeoutExpired:
                if not tick:
                    raise TimedOutError(f"{command[0]} took over {seconds} s") from None
                given = None  # It is kept from the first call.
                tick()


def run_for_bytes(
    command: Sequence[str], seconds: float, env: Mapping[str, str]
) -> subprocess.CompletedProcess[bytes]:
    """For output whose line ends matter. `env` is all of its environment. Raises as `run` does."""
    try:
        return subprocess.run(command, input=b"", capture_output=True, timeout=seconds, env=env)
    except subprocess.TimeoutExpired:
        raise TimedOutError(f"{command[0]} took over {seconds} s") from None


def run_in_terminal(line: str) -> int:
    """Hand the terminal to a shell's line. Its exit status; a Ctrl-C meanwhile is not for us."""
    return os.waitstatus_to_exitcode(os.system(line))


def output_of(command: Sequence[str], seconds: float, env: Mapping[str, str] | None = None) -> str:
    """What it prints; nothing if it cannot be run, or takes too long."""
    try:
        return run(command, seconds, env=env).stdout
    except (OSError, subprocess.SubprocessError, TimedOutError):
        return ""


def release_of(version: str) -> tuple[int, ...]:
    """The numbers of the first `1.2.3` in a text; none if it has none."""
    found = re.search(r"(\d+)\.(\d+)\.(\d+)", version)
    return tuple(map(int, found.groups())) if found else ()
