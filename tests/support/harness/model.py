"""A model API on loopback that answers from a script and keeps what it was sent."""

import json
import threading
from collections import deque
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.harness.steps import Fail, Hold, Metered, Say
from tests.support.sandbox import wait_until

UNSCRIPTED = Say("Nothing more to do.")


@dataclass(frozen=True)
class Request:
    path: str
    body: dict


class Model:
    """`wire` is a module of `wire/`; `translate` names the agent's tools in a step."""

    def __init__(self, wire, translate):
        self.requests = []  # Those of the conversation, without side requests such as titles.
        self._wire = wire
        self._translate = translate
        self._scripts = {}
        self._holds = []
        self._last = UNSCRIPTED
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.answer = self._answer
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def play(self, *steps, when=""):
        """Queue steps. With `when`, only for a conversation whose prompts hold that text."""
        with self._lock:
            self._scripts.setdefault(when, deque()).extend(steps)
            self._holds += [step for step in steps if isinstance(step, Hold)]

    def received(self, text):
        """Whether the text was in any string of any request."""
        return any(text in string for sent in self.requests for string in _strings(sent.body))

    def wait_for(self, text):
        wait_until(lambda: self.received(text))

    def close(self):
        for hold in self._holds:
            hold.release()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request):
        if aside := self._wire.side_answer(request):
            return aside
        step = self._take(request)
        if isinstance(step, Hold):
            step.block()
            step = step.then
        self._last = step
        if isinstance(step, Metered):
            usage = self._wire.usage(step.input_tokens)
            response = self._wire.answer(request, self._translate(step.then), usage)
            return replace(response, headers=step.headers)
        return self._wire.answer(request, self._translate(step))

    def _take(self, request):
        prompts = "\n".join(_strings(self._wire.prompts(request)))
        with self._lock:
            self.requests.append(request)
            for when in sorted(self._scripts, key=len, reverse=True):
                if when in prompts and self._scripts[when]:
                    return self._scripts[when].popleft()
        # Agents retry some errors even when told not to, so a failure lasts until the next step.
        return self._last if isinstance(self._last, Fail) else UNSCRIPTED


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.answer(Request(self.path, json.loads(body or "{}")))
        content = response.text.encode()
        try:
            self.send_response(response.status)
            self.send_header("Content-Type", response.content_type)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Connection", "close")  # Or a client may reuse it, and be reset.
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)
        except ConnectionError:
            pass  # The agent was interrupted or killed while it waited.

    def do_GET(self):
        self.send_error(404)

    def log_message(self, *_):
        pass
