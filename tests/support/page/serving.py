"""A running `--serve`, and a Chromium to look at it with."""

import hmac
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve as serve_websockets

from tests.support.sandbox import PROGRAM, need

TIMEOUT_MS = 15_000
expect.set_options(timeout=TIMEOUT_MS)


class Server:
    def __init__(self, home, *arguments, program=PROGRAM, process_group=None):
        self.process = subprocess.Popen(
            [program, *map(str, arguments or ("--serve", "--port", 0))],
            env=home.env,
            cwd=home.project,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            process_group=process_group,
            # A shell's background job inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.printed = ""
        while not (opener := re.search(r" (/.*\.html)$", self.printed)):
            line = self.process.stdout.readline()
            assert line, self.printed + self.process.stderr.read()
            self.printed += line
        self.opener = Path(opener[1])
        self.link = re.search(r'url=(.*)"', self.opener.read_text())[1]
        self.address, self.key = self.link.split("#key=")
        self.port = urlsplit(self.address).port

    def stop(self):
        """Ctrl-C. Returns the exit status and what it complained of."""
        self.process.send_signal(signal.SIGINT)
        try:
            _, complaints = self.process.communicate(timeout=60)
        finally:
            self.process.kill()
        return self.process.returncode, complaints

    def dial(self, host=None, origin="own"):
        """A WebSocket to this server, whatever the Host header claims."""
        host = host or f"127.0.0.1:{self.port}"
        line = socket.create_connection(("127.0.0.1", self.port))
        origin = f"http://{host}" if origin == "own" else origin
        return connect(f"ws://{host}/live", sock=line, origin=origin, max_size=None)


def sign(key, text):
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()


def shake_hands(connection, key, device=""):
    connection.send(json.dumps({"challenge": "any", "device": device}))
    challenge = json.loads(connection.recv(60))["challenge"]
    connection.send(json.dumps({"proof": sign(key, f"tab {challenge}")}))


def call(connection, action, /, **arguments):
    """The answer, merged with any frame that came before it."""
    connection.send(json.dumps({"id": 1, "action": action, "arguments": arguments}))
    received = {}
    while "id" not in received:
        received |= json.loads(connection.recv(60))
    return received


def request(server, path="/", method="GET", body=None, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()


def heard_until_closed(connection, *messages, until=None):
    """Or until a message has that key."""
    with suppress(ConnectionClosed):
        for message in messages:
            connection.send(message)
    heard = []
    with suppress(ConnectionClosed):
        while not (heard and until in heard[-1]):
            heard.append(json.loads(connection.recv(60)))
    return heard


@contextmanager
def chromium(folder, *flags):
    """`folder` stands in for the home."""
    program = shutil.which("chromium") or shutil.which("google-chrome")
    need(program, "Chromium is not installed: see .ci/install.d")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(folder))
        playwright = sync_playwright().start()
    try:
        browser = playwright.chromium.launch(
            executable_path=program,
            args=["--disable-gpu", "--disable-quic", *flags],
            env={"HOME": str(folder), "PATH": os.environ["PATH"], "TZ": "UTC"},
        )
        yield browser
        browser.close()
    finally:
        playwright.stop()


@contextmanager
def watched_profile(browser, **options):
    """A script error or a breach of the CSP fails the test."""
    profile = browser.new_context(**options)
    profile.set_default_timeout(TIMEOUT_MS)
    faults = []
    profile.on("weberror", lambda fault: faults.append(fault.error))
    profile.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield profile
    profile.close()
    assert not faults


@contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.socket.getsockname()[1]
        finally:
            server.shutdown()


def stranger(port, heard):
    """Another program on the port, which speaks our protocol but has no key."""

    def pretend(connection):
        with suppress(ConnectionClosed):
            for message in connection:
                heard.append(message)
                connection.send(json.dumps({"proof": "0" * 64, "challenge": "mine"}))

    return running(serve_websockets(pretend, "127.0.0.1", port))
