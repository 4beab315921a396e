"""Another machine, `box`, behind an `ssh` that only changes the home."""

import json
import shlex
from pathlib import Path

import psutil

from tests.support.board.live import write_settings
from tests.support.sandbox import PROGRAM, Home

HELLO = {"protocol": 1}


class FarMachine:
    """Its `agent-board` is where pipx puts it, and not on ssh's PATH."""

    def __init__(self, folder, near):
        self.home = Home(folder / "home")
        self.near = near
        self.program = self.home.path / ".local/bin/agent-board"
        self.program.parent.mkdir(parents=True)
        self.program.symlink_to(PROGRAM)
        self._folder = folder
        self._log = folder / "log"
        self._log.touch()
        (folder / "bin").mkdir()
        write_script(folder / "bin/ssh", self._ssh())
        near.env["PATH"] = f"{folder}/bin:{near.env['PATH']}"

    @property
    def logins(self):
        return self._log.read_text().count("Accepted publickey")

    def follow(self):
        write_settings(self.near, 'remotes = ["box"]\ndesktop_alerts = false')

    def answers_with(self, script):
        self.program.unlink()
        write_script(self.program, script)

    def says(self, *messages, then="cat >/dev/null"):
        said = self._folder / "said"
        said.write_text("".join(f"{json.dumps(each)}\n" for each in messages))
        self.answers_with(f"cat {said}; {then}")

    def forget_logins(self):
        """As if half a minute had passed."""
        for file in Path(self.near.paths.data).glob("logins/*"):
            file.unlink()

    def call(self, *args, **options):
        """A command of the near machine."""
        self.forget_logins()
        return self.near.call("--remote", "box", *args, **options)

    def servers(self):
        """Its `--stdio` processes."""
        found = psutil.process_iter(["cmdline"])
        wanted = {str(self.program), "--stdio"}
        return [each for each in found if wanted <= set(each.info["cmdline"] or ())]

    def _ssh(self):
        env = shlex.join(f"{name}={value}" for name, value in self.home.env.items())
        return (
            '[ "$1" = -Ocheck ] && exit 255\n'
            f"echo Accepted publickey >> {self._log}\n"
            'while [ "$1" != -- ]; do shift; done; shift 2\n'
            f'cd {self.home.path} && exec env -i {env} SHELL=/bin/sh sh -c "$*"'
        )


def write_script(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
