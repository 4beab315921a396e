"""A program in a terminal: one pane of a tmux server that belongs to the test."""

import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import psutil

from tests.support.harness.processes import is_alive
from tests.support.sandbox import need, wait_until


class Terminal:
    def __init__(self, command, socket, cwd, env):
        self.socket = socket
        self._program = need(shutil.which("tmux"), "tmux is not installed")
        self._env = env
        self.tmux(
            *("start-server", ";", "set-option", "-g", "remain-on-exit", "on", ";"),
            # Its notice of an exit would scroll the first line off the screen.
            *("set-option", "-gq", "remain-on-exit-format", "", ";"),
            *("new-session", "-d", "-x", "160", "-y", "50", "-c", cwd, "env", *command),
        )
        self.pid = int(self.tmux("display-message", "-p", "#{pane_pid}"))
        self.process = psutil.Process(self.pid)

    def tmux(self, *args):
        command = [self._program, "-u", "-f", "/dev/null", "-S", self.socket, *args]
        return subprocess.check_output(command, env=self._env, encoding="utf-8", timeout=60)

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J")

    def wait_for(self, text):
        wait_until(lambda: text in self.screen())

    def wait_until_gone(self, text):
        wait_until(lambda: text not in self.screen())

    def exit_status(self):
        def reaped():
            # tmux can miss the signal for an exit while it updates the login records.
            os.kill(int(self.tmux("display-message", "-p", "#{pid}")), signal.SIGCHLD)
            return self.tmux("display-message", "-p", "#{pane_dead_status}").strip()

        return int(wait_until(reaped))

    def keys(self, *names):
        """Press keys, by tmux's names for them: "Enter", "Escape", "C-c", "y"."""
        self.tmux("send-keys", *names)

    def press_until_gone(self, key, text):
        """Close the dialog that shows the text. Just after it opens, it may ignore keys."""

        def closed():
            self.keys(key)
            return _holds_soon(lambda: text not in self.screen())

        self.wait_for(text)
        wait_until(closed)

    def send(self, text):
        """Enter a short line. It is pasted, as the agents take Enter after fast keys for text."""
        shown = self.screen().count(text)
        self.tmux("set-buffer", "--", text, ";", "paste-buffer", "-p")
        wait_until(lambda: self.screen().count(text) > shown)
        time.sleep(0.2)  # Gemini CLI takes an Enter just after a paste for a line break.
        self.submit(text, "Enter")

    def quit(self):
        """An Enter can be lost while the last turn's hooks run. Another does no harm here."""
        self.send("/quit")

        def has_left():
            if _holds_soon(lambda: not is_alive(self.process)):
                return True
            with suppress(subprocess.CalledProcessError):
                self.keys("Enter")
            return False

        wait_until(has_left)

    def submit(self, text, *keys):
        """Press the keys that send the typed text, and again if they were lost.

        They count as lost only while no word has changed from the text down, so that a second
        Enter never answers a dialog. Lost keys are the one thing that the tests retry.
        """

        def words_below():
            _, found, below = self.screen().rpartition(text)
            return found, re.findall(r"\w+", below)

        typed = words_below()
        for _ in range(3):
            self.keys(*keys)
            if _holds_soon(lambda: words_below() != typed):
                return


def _holds_soon(condition):
    try:
        return wait_until(condition, seconds=2)
    except AssertionError:
        return False
