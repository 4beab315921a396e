"""Places for alerts to go: a stand-in for the desktop's notifier, and a web hook on loopback."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from agent_board.board.store.watchers import watcher_pid
from tests.support.board.live import write_settings
from tests.support.harness.processes import kill
from tests.support.sandbox import wait_until

DESERTED_BUS = {"DBUS_SESSION_BUS_ADDRESS": "unix:path=/deserted"}
_NOTIFIER = """#!{python} -IS
import json, os, sys
if os.path.exists({refusal!r}):
    sys.exit(open({refusal!r}).read())
if "deserted" in os.environ.get("DBUS_SESSION_BUS_ADDRESS", ""):
    sys.exit("No notification daemon is on this bus")
open({log!r}, "a").write(json.dumps(sys.argv[-2:]) + "\\n")
"""


class Desktop:
    """Calling it gives the title and body of each notification so far."""

    def __init__(self, home):
        self._log, self._refusal = home.path / "notified", home.path / "refusal"
        self.folder = home.path / "desktop"
        self.folder.mkdir()
        self._log.touch()
        for name in ("notify-send", "osascript"):
            places = {"log": str(self._log), "refusal": str(self._refusal)}
            (self.folder / name).write_text(_NOTIFIER.format(python=sys.executable, **places))
            (self.folder / name).chmod(0o755)
        home.env |= {"PATH": f"{self.folder}:{home.env['PATH']}", "DISPLAY": "stand-in"}

    def __call__(self):
        return list(map(json.loads, self._log.read_text().splitlines()))

    def fail(self, reason):
        self._refusal.write_text(reason)

    def mend(self):
        self._refusal.unlink()


@pytest.fixture
def desktop(home, monkeypatch):
    made = Desktop(home)
    monkeypatch.setenv("PATH", str(made.folder))
    monkeypatch.setenv("DISPLAY", home.env["DISPLAY"])
    return made


@pytest.fixture
def service(home):
    """A web hook, named in the settings."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            server.paths.append(self.path)
            server.may_answer.wait()
            self.send_response(503 if self.path == "/down" else server.status)
            self.end_headers()

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.posts, server.status, server.may_answer = [], 200, threading.Event()
    server.paths = []
    server.may_answer.set()
    write_settings(home, f'alert_urls = ["json://127.0.0.1:{server.server_port}/hook"]')
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    yield server
    server.may_answer.set()
    server.shutdown()
    server.server_close()


class Watchers:
    """The watchers that a test's hooks have started."""

    def __init__(self, home):
        self._ending = f"{home.paths.progress} --watcher"
        self._paths = home.paths
        del home.env["AGENT_BOARD_WATCHER"]

    def __call__(self):
        """On macOS no orphan is passed to the tests, so this asks for the whole list."""
        return [
            process
            for process in psutil.process_iter(["cmdline"])
            if " ".join(words := process.info["cmdline"] or ()).endswith(self._ending)
            and words[0] != "sh"
        ]

    def one(self, other_than=None):
        """Wait until it is the only one, and has said who it is."""

        def found():
            running = self()
            signed = [each for each in running if each.pid == watcher_pid(self._paths)]
            return running == signed != [other_than] and signed

        return wait_until(found)[0]


@pytest.fixture
def watchers(home, processes):
    started = Watchers(home)
    yield started
    kill(started())
