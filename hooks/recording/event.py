"""The one event shape that every agent's payloads are translated into.

Code that a hook loads imports this only under `TYPE_CHECKING`, since `typing` is slow.
"""

from collections.abc import Callable
from typing import Any, Literal, Required, TypedDict

from agent_board.board.core.shapes import (
    ContextWindow,
    Doubt,
    EditedFiles,
    Question,
    RequestKind,
    Step,
)

Payload = dict[str, Any]
Kind = Literal[
    "start",  # the session opened or was resumed: `supersedes`
    "compacted",  # it lost its context, and goes on
    "prompt",  # the person spoke: `text`, `relayed`, `answered`
    "wake",  # background work or a timer began a turn
    "continued",  # the model went on without a prompt, so how the last turn ended is past
    "tool",  # a tool finished: `calls`, `refused`
    "ask",  # `request`, `questions`, `tool`, `call`, `detail`, `alongside`
    "settled",  # a request was answered: `calls`, `ids`, or the texts in `answered`
    "denied",  # something refused an action without asking the person: `text`
    "plan",  # `steps` replace the list, or with `partial` change those with the same id
    "report",  # `title`, `steps`, `state`, `project`, `context`
    "turn_end",  # `text`, `subagents`, `background`, `edited`; `questions` if a dialog follows it
    "rewind",  # the person took back the turn that had ended
    "stop_asked",  # the person wants the turn that was running `at` that time to end
    "interrupt",  # `refused`, `unstarted`
    "fail",  # the model's API failed: `text`, `resets_at`, `resumes`
    "limit",  # more about the usage limit behind that failure: `resets_at`, `resumes`
    "subagent_start",
    "subagent_end",
    "end",  # `deliberate`
]


class Event(TypedDict, total=False):
    kind: Required[Kind]
    session: str
    cwd: str
    transcript: str
    owner: str  # the subagent that it came from
    pid: int  # only one known to be the agent's own; 0 says that it has none
    server: int  # the pid of a process that runs it beside other sessions
    locked: bool  # the agent holds a lock for the session
    adopted: bool  # setup found it open
    headless: bool
    attended: bool
    name: str  # the agent's own name for the session
    window: ContextWindow

    text: str
    relayed: bool  # the board delivered it, so it carries no authority
    request: RequestKind
    id: str  # of the request; the recorder makes one up if the agent has none
    questions: list[Question]
    tool: str
    call: str  # any text that the request and its result share
    detail: Payload  # the whole request, kept only while it is open
    offered: dict[str, list[str]]  # set by the reducer: by question, options that it cleaned
    described: dict[str, list[str]]  # likewise, their descriptions
    alongside: bool  # the owner's earlier dialogs may still be open
    calls: list[str]  # without it, a result closes all of its owner's dialogs
    ids: list[str]
    answered: list[str]
    refused: bool
    unstarted: bool  # its first prompt was refused or taken back
    inferred: bool  # the request comes from the agent's records, not from a hook
    at: float
    edited: bool  # the turn changed a file
    files: EditedFiles  # all that the session has edited so far
    unrecorded: bool  # no transcript holds the whole of its `text`
    resets_at: float
    resumes: bool
    steps: list[Step]
    partial: bool
    title: str
    state: str
    project: str
    context: str
    subagents: list[str]
    background: int
    timers: list[str]  # with `turn_end`: digests of the prompts that timers will send
    calling: bool  # it is about to call one of our MCP tools
    deliberate: bool
    supersedes: bool  # it replaces its process's other sessions, which report no end


Reader = Callable[[Payload], Event | None]


class Record(TypedDict, total=False):
    """One thing that an agent's transcript says, in the same shape for every agent."""

    kind: Required[
        Literal[
            "prompt",  # `text`
            "wake",  # background work or a timer began a turn
            "continued",  # a hook sent the agent on after its turn had ended
            "message",  # `text`; `ending` if a dialog will follow the turn
            "call",  # `id`, `tool`, `input`; `text` is its command or file
            "result",  # `id`, `failed`, `unfinished`
            "edit",  # `path`; `text` is its patch; `content` as in `Edit`
            "usage",  # `id`, `model`, `tokens`, `hour_writes`, `cost`, `session`
            "turn_end",  # `text`, unless that is the last message's
            "interrupt",
            "error",  # `text`, `resets_at`, `resumes`
            "limit",  # a row beside an error gives its `resets_at`, or says whether it `resumes`
            # Only a `history.py` gives these, with an `at` of 0:
            "setting",  # from here on: the turn's `id`, the `model`, the branch as `text`; `exact`
            "name",  # `text` is the session's title
            "bill",  # the agent's running `totals`, under an `id` that its forks share
        ]
    ]
    at: Required[float]
    text: str
    id: str
    tool: str
    input: Any
    ending: Event
    refused: bool  # with `turn_end`: another hook refused a prompt, so no turn began
    # A prompt that the agent may have written itself, unless the model answers it; a name that it
    # made up; or usage whose `id` is a running total, which it may send again.
    unsure: bool
    exact: bool  # no `unsure` usage counts
    failed: bool
    unfinished: bool  # the model has control again, while the call goes on
    path: str
    content: str | None
    model: str
    tokens: dict[str, int]  # input, output, cacheRead, cacheCreation
    hour_writes: int  # the part of cacheCreation that is kept for an hour
    cost: float  # the agent's own, in dollars
    session: str  # the id of the one that made the request, which a fork may be repeating
    totals: "list[Record]"  # usage, for each model
    resets_at: float
    resumes: bool


class Sighting(TypedDict, total=False):
    """What an agent's status file, server or processes show at this moment."""

    alive: bool
    status: Literal["busy", "waiting", "idle", "interrupted", "failed"]
    at: float  # when that status began
    reason: str  # of a failure
    asking: Event  # what it waits for, if that is known
    unconfirmed: bool  # it may as well be running what it seems to wait for, or have stopped
    rewound: bool  # the person has taken its last turn back
    goes_on_in: str  # a new transcript: it ended only for that, and is still open
    quit: bool  # the person has left it on purpose
    doubt: Doubt
    activeAt: float  # the latest sign of life
    settled: list[str]  # ids of requests that are no longer open
    ended_subagents: list[str]
