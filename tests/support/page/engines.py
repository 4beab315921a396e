"""Debian's Firefox and WebKitGTK, driven through WebDriver. Playwright needs builds of its own."""

import itertools
import json
import os
import shutil
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection

import psutil
from websockets.sync.client import connect

from tests.support.harness.network import reserve_port
from tests.support.harness.processes import family, kill
from tests.support.sandbox import need, wait_until

_CAPABILITIES = {"capabilities": {"alwaysMatch": {"acceptInsecureCerts": True}}}
_FIREFOX_PREFERENCES = 'user_pref("network.manage-offline-status", false);\n'
_MIDDLE_OF = """(() => {{
  const found = [...document.querySelectorAll({selector})].find((each) =>
    each.textContent.includes({text}) && each.checkVisibility());
  found?.scrollIntoView({{ block: "nearest" }});
  if (!found || found.disabled || found.ariaDisabled === "true") return null;
  window.aim = found;
  const box = found.getBoundingClientRect();
  return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
}})()"""
# As Playwright does, this stops a click whose target has moved since it was found.
_INTERCEPT = """(window.hasHit = false, addEventListener("click", (click) => {
  window.hasHit = aim.contains(click.target) && aim.ariaDisabled !== "true";
  if (!window.hasHit) click.preventDefault(), click.stopPropagation();
}, { capture: true, once: true, signal: (window.aiming = new AbortController()).signal }), true)"""


class Engine:
    """A subclass has `go`, `_evaluate` and `_perform`."""

    def value(self, expression):
        return json.loads(self._evaluate(f"JSON.stringify({expression})"))

    def find(self, selector, text=""):
        """Waits until such an element shows and is enabled, and gives its middle."""
        script = _MIDDLE_OF.format(selector=json.dumps(selector), text=json.dumps(text))
        try:
            return wait_until(lambda: self.value(script))
        except AssertionError:
            raise AssertionError(
                f"no {selector} with {text!r} in: {self.value('document.body.innerText')}"
            ) from None

    def click(self, selector, text=""):
        def hits():
            x, y = self.find(selector, text)
            self.value(_INTERCEPT)
            press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
            actions = [{"type": "pointerMove", "x": x, "y": y}, *press]
            self._perform([{"type": "pointer", "id": "mouse", "actions": actions}])
            return self.value("(aiming.abort(), hasHit)")

        wait_until(hits)

    def type(self, text):
        keys = text.replace("\n", "\ue006")
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._perform([{"type": "key", "id": "keyboard", "actions": actions}])


class Firefox(Engine):
    """It speaks WebDriver BiDi itself."""

    def __init__(self, folder, stack):
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        need(program, "Firefox is not installed: see .ci/install.d")
        (folder / "user.js").write_text(_FIREFOX_PREFERENCES)
        command = [program, "--headless", "--profile", folder, "--remote-debugging-port", "0"]
        stack.enter_context(_started(command, folder))
        told = folder / "WebDriverBiDiServer.json"
        wait_until(lambda: told.exists() and told.read_text().strip().endswith("}"), 120)
        address = f"ws://127.0.0.1:{json.loads(told.read_text())['ws_port']}/session"
        self._line = stack.enter_context(connect(address, proxy=None, open_timeout=60))
        self._ids = itertools.count()
        self._ask("session.new", **_CAPABILITIES)
        self._tab = self._ask("browsingContext.create", type="tab")["context"]

    def go(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def _evaluate(self, expression):
        options = {"target": {"context": self._tab}, "awaitPromise": False}
        return self._ask("script.evaluate", expression=expression, **options)["result"]["value"]

    def _perform(self, actions):
        self._ask("input.performActions", context=self._tab, actions=actions)

    def _ask(self, method, **params):
        self._line.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._line.recv(120))
        assert answer["type"] == "success", answer
        return answer["result"]


class WebKit(Engine):
    """Its driver starts MiniBrowser, which needs a display."""

    def __init__(self, folder, stack):
        driver, xvfb = shutil.which("WebKitWebDriver"), shutil.which("Xvfb")
        need(driver and xvfb, "WebKitGTK or Xvfb is not installed: see .ci/install.d")
        screen = [xvfb, "-displayfd", "1", "-screen", "0", "1280x1000x24"]
        number = stack.enter_context(_started(screen, folder, stdout=subprocess.PIPE)).stdout
        self._port = stack.enter_context(reserve_port()).getsockname()[1]
        env = {"DISPLAY": f":{int(number.readline())}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        stack.enter_context(_started([driver, f"--port={self._port}"], folder, env))
        self._session = ""
        wait_until(self._is_ready)
        self._session = f"/session/{self._ask('/session', **_CAPABILITIES)['sessionId']}"

    def go(self, url):
        self._ask("/url", url=url)

    def _evaluate(self, expression):
        return self._ask("/execute/sync", script=f"return {expression}", args=[])

    def _perform(self, actions):
        self._ask("/actions", actions=actions)

    def _is_ready(self):
        with suppress(ConnectionError):
            return self._ask("/status")

    def _ask(self, path, **body):
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=120)) as line:
            line.request("POST" if body else "GET", self._session + path, json.dumps(body))
            response = line.getresponse()
            answer = json.load(response)["value"]
        assert response.status == 200, answer
        return answer


@contextmanager
def opened(kind, folder):
    """`folder` stands in for the home."""
    folder.mkdir()
    with ExitStack() as stack:
        yield kind(folder, stack)


@contextmanager
def _started(command, folder, env=None, stdout=subprocess.DEVNULL):
    env = {"HOME": str(folder), "PATH": os.environ["PATH"], "TZ": "UTC", **(env or {})}
    with subprocess.Popen(command, env=env, stdout=stdout, stderr=subprocess.DEVNULL) as process:
        whole = psutil.Process(process.pid)
        try:
            yield process
        finally:
            kill(family(whole))
