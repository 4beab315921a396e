"""Running `agent-board` and killing it just after its Nth change to a file.

Each run is a fork of one process that has already imported what earlier runs needed, so a kill
takes a few hundredths of a second.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace

KILLS = int(os.environ.get("AGENT_BOARD_TEST_KILLS", "100"))
# Each can change what another process finds on disk, or is followed by such a change.
CHANGES = ("replace", "rename", "unlink", "fsync")
_SECONDS = 120  # after which a run counts as hung
MAIN = "agent_board.cli.main:main"


class Killer:
    def __init__(self):
        self.process = subprocess.Popen(
            [sys.executable, "-Bm", __name__],  # Writing bytecode would count as a change.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[3],
            env={"HOME": "/nonexistent", "LANG": "C.UTF-8"},
        )

    def run(self, home, *args, after=0, stdin="", env=None, **options):
        """With `after` 0 it is left to finish. The run takes this process for its parent.

        `calls` names the built-in functions that count, and without any all do. With `in_worker`,
        it is each process that the run forks that counts them and is killed.
        """
        job = {"entry": MAIN, "calls": CHANGES, "in_worker": False, **options}
        job |= {"argv": ["agent-board", *map(str, args)], "parent": os.getpid(), "after": after}
        job |= {"stdin": stdin if isinstance(stdin, str) else json.dumps(stdin)}
        job |= {"env": home.env | (env or {}), "cwd": str(home.project)}
        self.process.stdin.write(f"{json.dumps(job)}\n".encode())
        self.process.stdin.flush()
        done = SimpleNamespace(**json.loads(self.process.stdout.readline()))
        assert "Traceback" not in done.printed, done.printed
        assert done.status != -signal.SIGALRM, "it hung"
        done.was_killed = done.status == -signal.SIGKILL
        return done

    def at_each_change(self, home, *args, **options):
        """Yields each killed run, then the whole one. Each starts from the home as it is now."""
        with tempfile.TemporaryDirectory() as folder:
            saved = _copy(home.path, f"{folder}/home")
            after = 1
            while (done := self.run(home, *args, after=after, **options)).was_killed:
                yield done
                shutil.rmtree(home.path)
                _copy(saved, home.path)
                after += 1
        assert after > 1, done.printed
        yield done


def _copy(source, target):
    return shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns("*.bell"))


def _serve():
    for line in sys.stdin.buffer:
        job = json.loads(line)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "stdin").write_text(job["stdin"])
            (folder / "modules").touch()
            if not (child := os.fork()):
                try:
                    os._exit(_work(job, folder) or 0)
                finally:
                    traceback.print_exc()
                    os._exit(1)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            for module in (folder / "modules").read_text().split():
                import_module(module)
            print(json.dumps({"status": status, "printed": (folder / "out").read_text()}))
            sys.stdout.flush()


def _work(job, folder):
    signal.alarm(_SECONDS)
    left, known = job["after"], set(sys.modules)

    def note_modules():
        new = (name for name in sys.modules if name not in known)
        (folder / "modules").write_text(" ".join(n for n in new if n.startswith("agent_board.")))

    def count(frame, event, function):
        nonlocal left
        if event == "c_return" and (function.__name__ in job["calls"] or not job["calls"]):
            left -= not isinstance(getattr(function, "__self__", 0), str | bytes)
            if not left:
                note_modules()
                os.kill(os.getpid(), signal.SIGKILL)

    def start_counting():
        threading.setprofile(count)
        sys.setprofile(count)

    os.dup2(os.open(folder / "stdin", os.O_RDONLY), 0)
    os.dup2(os.open(folder / "out", os.O_WRONLY | os.O_CREAT), 1)
    os.dup2(1, 2)
    os.chdir(job["cwd"])
    os.environ.clear()
    os.environ.update(job["env"])
    sys.argv, os.getppid = job["argv"], lambda: job["parent"]
    entry = resolve_name(job["entry"])
    if job["in_worker"]:
        os.register_at_fork(after_in_child=start_counting)
    elif left:
        start_counting()
    try:
        return entry()
    except SystemExit as leaving:
        return leaving.code
    finally:
        sys.setprofile(None)
        sys.stdout.flush()
        note_modules()


if __name__ == "__main__":
    _serve()
