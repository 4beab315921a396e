"""Dunst, a real notification daemon, with a display and a D-Bus of its own."""

import json
import shutil
import subprocess
import sys

from tests.support.sandbox import need, wait_until

# It starts no service by itself, so only this dunst can take a notification.
_BUS = """<busconfig>
  <type>session</type>
  <listen>unix:dir={folder}</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>
"""
# Dunst runs a rule's script when it puts a notification on the screen.
_SETTINGS = "[shown]\nappname = agent-board\nscript = {script}\n"
_SCRIPT = """#!{python} -IS
import json, os
shown = [os.environ[f"DUNST_{{name}}"] for name in ("SUMMARY", "BODY", "URGENCY")]
open({log!r}, "a").write(json.dumps(shown) + "\\n")
"""


class Dunst:
    """It becomes the desktop of `home`. The `processes` fixture ends it."""

    def __init__(self, home, folder):
        for program in ("dunst", "Xvfb", "dbus-daemon", "notify-send"):
            need(shutil.which(program), f"{program} is not installed: see .ci/install.d")
        self._home, self._log, script = home, folder / "shown", folder / "script"
        self._log.touch()
        self._servers = []
        script.write_text(_SCRIPT.format(python=sys.executable, log=str(self._log)))
        script.chmod(0o755)
        (folder / "bus.conf").write_text(_BUS.format(folder=folder))
        (folder / "dunstrc").write_text(_SETTINGS.format(script=script))
        display = self._first_line(
            "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix"
        )
        bus = self._first_line("dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address")
        home.env |= {"DISPLAY": f":{display}", "DBUS_SESSION_BUS_ADDRESS": bus}
        self.process = subprocess.Popen(["dunst", "-config", folder / "dunstrc"], env=home.env)
        probe = ["notify-send", "--app-name=probe", "--expire-time=1", "Ready?"]
        wait_until(lambda: not subprocess.run(probe, env=home.env, capture_output=True).returncode)

    def shown(self):
        """The title, body and urgency of each of our notifications so far."""
        return list(map(json.loads, self._log.read_text().splitlines()))

    def _first_line(self, *command):
        started = subprocess.Popen(command, env=self._home.env, stdout=subprocess.PIPE, text=True)
        self._servers.append(started)
        return started.stdout.readline().strip()
