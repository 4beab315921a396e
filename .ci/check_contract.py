"""Fails unless mypy refuses adapters whose signatures are broken. Arguments go to mypy."""

import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

# By part: what is replaced, with what, and the Protocol that the part then no longer meets.
BREAKAGES = {
    "gemini.evidence": ("def observe(", "def look(", "Observer"),
    "claude.events": ("def translate(payload:", "def translate(extra: int, payload:", "Events"),
}


def main() -> int:
    command = [sys.executable, "-m", "mypy", *sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        for part, (old, new, _) in BREAKAGES.items():
            source = Path(find_spec(f"agent_board.hooks.agents.{part}").origin)
            broken = Path(folder, f"{part}.py")
            broken.write_text(source.read_text().replace(old, new))
            command += ["--shadow-file", source, broken]
        printed = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout
    missed = [
        part
        for part, (_, _, protocol) in BREAKAGES.items()
        if not re.search(rf'conformance\.py:\d+: error: .*expected "{protocol}"', printed)
    ]
    if missed:
        print(f"{printed}mypy accepted a broken {' and '.join(missed)}", file=sys.stderr)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
