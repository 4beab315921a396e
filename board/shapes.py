"""The shapes of the records that hooks and the board pass around.

Code that a hook loads imports this only under `TYPE_CHECKING`, since its imports are slow.
Times are seconds since the epoch.
"""

from typing import Annotated, Literal, NotRequired

from annotated_types import Interval, Predicate
from typing_extensions import TypedDict

from agent_board.board.steps import MARKS
from agent_board.board.times import LAST_TIME

Time = Annotated[float, Interval(ge=0, lt=LAST_TIME)]
Turn = Literal["none", "running", "ended", "interrupted", "failed"]
RequestKind = Literal["permission", "question", "plan", "dialog", "async", "closing", "error"]


class Step(TypedDict):
    status: Annotated[str, Predicate(MARKS.__contains__)]
    text: str
    note: NotRequired[str]
    id: NotRequired[str]  # the agent's own id, for tools that change one step at a time
    at: NotRequired[Time]  # when the status last changed
    # Only on steps read from Markdown:
    line: NotRequired[int]
    date: NotRequired[str]
    options: NotRequired[list[str]]


class SessionTask(TypedDict):
    number: int
    title: str
    titleFrom: Literal["filler", "prompt", "agent", "report"]
    project: str  # as reported; otherwise the session's applies
    context: str
    steps: list[Step]
    reportedDone: bool
    followedUp: bool  # the person has spoken since it finished
    finishedAt: Time | None
    journaled: list[str]  # a digest of each step that has its journal line
    journaledAs: list[str]  # `journal.task_key` of each name that its journal lines carry
    followedBy: NotRequired[int]  # the number of a later task that has been archived


class Question(TypedDict):
    text: str
    note: str
    options: list[str]
    multiple: NotRequired[bool]


class Request(TypedDict):
    """Something that a session waits on the person for. Each question is one card."""

    id: str
    kind: RequestKind
    owner: str  # a subagent's id, or "" for the main agent
    tool: str
    call: str  # a digest that pairs the request with its tool's result
    at: Time
    questions: list[Question]


class Process(TypedDict):
    pid: int
    started: str  # tells this process from a later one with the same pid
    space: str  # the host and pid namespace in which the pid has meaning


class Session(TypedDict):
    version: int
    agent: str
    id: str
    host: str
    process: Process | None  # only one that is known to be the agent's own
    cwd: str
    project: str
    branch: str
    transcript: str
    headless: bool  # known to run with nobody at it
    attended: bool  # known to have a person at it
    hooked: bool  # its turns are reported, so reports need not stand in for them
    turn: Turn
    turnAt: Time  # when `turn` last changed
    woken: bool  # background work, not the person, began this turn
    endedAt: Time | None
    subagents: list[str]
    background: int  # commands and timers that outlive the turn
    callingAt: Time  # when it last announced an MCP call, if its calls carry no session
    prompt: str
    promptAt: Time
    message: str
    offer: str
    denied: list[str]
    requests: list[Request]
    tasks: list[SessionTask]  # the last is the current one, unless it was `followedBy` another
    unjournaled: list[str]
    updated: Time


class Evidence(TypedDict, total=False):
    """What a reader found out about a session beyond its hooks."""

    alive: bool
    status: Literal["busy", "waiting", "idle", "interrupted", "failed"]
    at: Time  # when that status began
    reason: str  # of a failure
    activeAt: Time  # the latest sign of life
    settled: list[str]  # ids of requests that are no longer open


class InboxQuestion(TypedDict):
    id: str
    text: str
    note: str
    options: list[str]
    agent: str
    project: str
    at: Time | None
