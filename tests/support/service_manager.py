"""A stand-in for `systemctl` and `launchctl`, which runs the job that its file describes.

It is copied to a test's PATH, so that no test reaches this machine's own manager.
"""

import os
import plistlib
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil

HOME = Path.home()
PID, ENABLED = HOME / "job.pid", HOME / "job.enabled"


def read_unit(text):
    def words(name):
        lines = " ".join(re.findall(f"^{name}=(.*)", text, re.MULTILINE))
        return [
            re.sub(r"\\x(..)", lambda code: chr(int(code[1], 16)), word).replace("%%", "%")
            for word in re.findall('"([^"]*)"', lines)
        ]

    program, *arguments = words("ExecStart")
    variables = dict(word.split("=", 1) for word in words("Environment"))
    return [program.removeprefix(":"), *arguments], variables


def start(command, variables):
    with open(HOME / "job.log", "a") as log:
        job = subprocess.Popen(
            command, env={"HOME": str(HOME), **variables}, cwd="/", stdout=log, stderr=log
        )
    PID.write_text(str(job.pid))


def stop():
    if PID.exists():
        job = psutil.Process(int(PID.read_text()))
        os.kill(job.pid, signal.SIGTERM)
        while job.is_running() and job.status() != psutil.STATUS_ZOMBIE:
            psutil.wait_procs([job], timeout=0.05)
        PID.unlink()


def main():
    domain = f"gui/{os.getuid()}"
    if (HOME / "no-bus").exists():
        sys.exit("Failed to connect to bus: No medium found")
    match sys.argv[1:]:
        case ["--user", "daemon-reload"]:
            pass
        case ["--user", "enable", file]:
            ENABLED.write_text(file)
        case ["--user", "restart", "agent-board.service"]:
            stop()
            start(*read_unit(Path(ENABLED.read_text()).read_text()))
        case ["--user", "stop", "agent-board.service"]:
            stop()
        case ["--user", "disable", "agent-board.service"] if Path(ENABLED.read_text()).exists():
            ENABLED.unlink()
        case ["print", target] if target == f"{domain}/agent-board" and PID.exists():
            pass
        case ["enable", target] if target == f"{domain}/agent-board":
            pass
        case ["bootstrap", where, file] if where == domain and not PID.exists():
            job = plistlib.loads(Path(file).read_bytes())
            Path(job["StandardErrorPath"]).touch()
            start(job["ProgramArguments"], job["EnvironmentVariables"])
        case ["bootout", target] if target == f"{domain}/agent-board" and PID.exists():
            stop()
        case _:
            sys.exit(f"refused: {sys.argv}")


if __name__ == "__main__":
    main()
