"""What the scripted model does. Each step answers one request."""

import threading
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Say:
    """A message without a tool call, which ends the turn."""

    text: str


@dataclass(frozen=True)
class Call:
    """A tool call, by the agent's own name for the tool."""

    name: str
    arguments: dict = field(default_factory=dict)
    namespace: str | None = None


@dataclass(frozen=True)
class Shell:
    """A call of the agent's shell tool. `escalate` asks to leave a sandbox, where there is one."""

    command: str
    escalate: bool = False


@dataclass(frozen=True)
class McpCall:
    tool: str
    arguments: dict = field(default_factory=dict)
    server: str = "agent-board"


@dataclass(frozen=True)
class Fail:
    """An HTTP error. `details` are further fields of the API's error object."""

    status: int = 400
    message: str = "scripted failure"
    kind: str = "invalid_request_error"
    details: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Metered:
    """Answers with `then`, reporting that many tokens of input, and with more HTTP headers."""

    then: object
    input_tokens: int = 100
    headers: dict = field(default_factory=dict)


class Hold:
    """Keeps the agent waiting for the model until released, then answers with `then`."""

    def __init__(self, then):
        self.then = then
        self._reached = threading.Event()
        self._released = threading.Event()

    def wait(self):
        """Return once the agent's request has arrived."""
        assert self._reached.wait(60), "the agent never reached this step"

    def release(self):
        self._released.set()

    def block(self):
        self._reached.set()
        self._released.wait()
