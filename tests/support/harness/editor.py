"""An editor, at the other end of an agent's Agent Client Protocol."""

import json
import subprocess

import psutil


class Editor:
    def __init__(self, command, cwd, env):
        self._popen = subprocess.Popen(
            command, cwd=cwd, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.process = psutil.Process(self._popen.pid)
        self._heard = []
        self._ask("initialize", protocolVersion=1, clientCapabilities={})
        self._answer_to("initialize")
        self._ask("session/new", cwd=str(cwd), mcpServers=[])
        self._session = self._answer_to("session/new")["sessionId"]

    def screen(self):
        return "".join(self._heard)

    def prompt(self, text):
        prompt = [{"type": "text", "text": text}]
        self._ask("session/prompt", sessionId=self._session, prompt=prompt)

    def permission(self):
        """The id of the next request for one."""
        return self._next("method", "session/request_permission")["id"]

    def choose(self, request, option):
        self._send(id=request, result={"outcome": {"outcome": "selected", "optionId": option}})

    def cancel(self, request=None):
        """Stop the turn, and close the request that is open."""
        self._send(method="session/cancel", params={"sessionId": self._session})
        if request is not None:
            self._send(id=request, result={"outcome": {"outcome": "cancelled"}})
        self._answer_to("session/prompt")

    def _ask(self, method, **params):
        self._send(id=method, method=method, params=params)

    def _answer_to(self, method):
        return self._next("id", method)["result"]

    def _send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._popen.stdin, flush=True)

    def _next(self, key, value):
        while True:
            self._heard.append(self._popen.stdout.readline())
            if (message := json.loads(self._heard[-1])).get(key) == value:
                return message
