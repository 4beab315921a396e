"""The shapes of the records that hooks and the board pass around.

Code that a hook loads imports this only under `TYPE_CHECKING`, since its imports are slow.
Times are seconds since the epoch.
"""

from typing import Annotated, Any, Literal, NotRequired

from annotated_types import Interval
from typing_extensions import TypedDict

from agent_board.board.core.delivery import Delivery, Mode
from agent_board.board.core.times import LAST_TIME

Time = Annotated[float, Interval(ge=0, lt=LAST_TIME)]
Turn = Literal["none", "running", "ended", "interrupted", "failed"]
RequestKind = Literal["permission", "question", "plan", "dialog", "async", "closing", "error"]
# What raised a card. "failure" is a lifecycle item's; "undelivered" is a card that is back because
# its reply was lost, and "instruction" one for a lost instruction; "offer" is a question that is on
# its row, and not among the cards.
Source = (
    RequestKind
    | Literal["step", "gate", "input", "failure", "inbox", "undelivered", "offer", "instruction"]
)
Shelf = Literal["working", "waiting", "stopped", "done"]


class Step(TypedDict):
    status: str  # a key of `markdown.steps.MARKS`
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
    followedUp: bool  # the person has spoken since it finished, or asked for something unrelated
    finishedAt: Time | None
    journaled: list[str]  # a digest of each step that has its journal line
    journaledAs: list[str]  # `journal.task_key` of each name that its journal lines carry
    followedBy: NotRequired[int]  # the number of a later task that has been archived


class Question(TypedDict):
    text: str
    note: str
    options: list[str]
    descriptions: NotRequired[list[str]]  # one for each option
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
    inferred: NotRequired[bool]  # no hook reported it
    # Of a usage limit:
    resetsAt: NotRequired[Time]
    resumes: NotRequired[bool]  # the agent will then go on by itself


class Process(TypedDict):
    pid: int
    started: str  # tells this process from a later one with the same pid
    space: str  # the host and pid namespace in which the pid has meaning


class EditedFiles(TypedDict):
    paths: list[str]  # absolute, the latest first
    isAll: bool
    # How far the transcript has been read, and when:
    size: int
    at: float


class ContextWindow(TypedDict):
    model: str
    tokens: int


class Running(TypedDict):
    """A live process of this user's."""

    pid: int
    parent: int
    cwd: str
    at: float  # when it started; Linux may put this up to a second early
    words: list[str]  # its command line


class Session(TypedDict):
    agent: str
    id: str
    host: str
    process: Process | None  # only one that is known to be the agent's own
    server: NotRequired[Process]  # one that runs it beside other sessions
    locked: NotRequired[bool]  # its agent held a lock for it, and will drop that on leaving it
    adopted: NotRequired[bool]  # it was open before setup, and has fired no hook since
    quit: NotRequired[bool]  # the person ended it on purpose
    cwd: str
    project: str
    branch: str
    transcript: str
    headless: bool  # known to run with nobody at it
    attended: bool  # known to have a person at it
    hooked: bool  # its turns are reported, so reports need not stand in for them
    turn: Turn
    turnAt: Time  # when `turn` last changed
    interruptedAt: NotRequired[Time]  # when a turn last was
    stopAsked: NotRequired[bool]  # the next hook that can is to end this turn
    woken: bool  # background work, not the person, began this turn
    wokenAt: NotRequired[Time]  # when it last did
    endedAt: Time | None
    subagents: list[str]
    background: int  # commands and timers that outlive the turn
    timers: NotRequired[list[str]]  # a digest of the prompt that each of those timers will send
    callingAt: Time  # when it last announced an MCP call, if its calls carry no session
    prompt: str
    promptAt: Time
    beganAt: NotRequired[Time]  # of its first prompt
    message: str
    offer: str  # a question at the end of `message` that does not hold the work up
    denied: list[str]
    edited: NotRequired[EditedFiles]  # as of its last turn's end
    window: NotRequired[ContextWindow]  # from hooks, where the transcript lacks it
    requests: list[Request]
    tasks: list[SessionTask]  # the last is the current one, unless it was `followedBy` another
    unjournaled: list[str]
    updated: Time


class Activity(TypedDict):
    tool: str
    subject: str  # its command or file
    at: Time


# What an agent leaves unknown: whether a dialog is open, or whether its last turn was rewound.
Doubt = Literal["dialog", "rewind"]


class Evidence(TypedDict, total=False):
    """What a reader found out about a session beyond its hooks."""

    session: Session  # the sidecar, caught up with the agent's own records, if they said more
    alive: bool
    activeAt: Time  # the latest sign of life
    details: dict[str, dict[str, Any]]  # the whole of each inferred request, by id
    guessed: bool  # its dialog may have been answered, and nothing would show it
    doubt: Doubt
    arrived: list[str]  # the ids of the board's messages that its records show
    running: Activity  # the tool call that has no result yet
    failing: tuple[str, int]  # a command that has failed again and again, and how often


class PastTurn(TypedDict):
    prompt: str
    message: str  # all that the agent said after its last tool call
    at: float  # of its last record
    unprompted: bool  # background work, a timer or a hook began it
    ending: Turn
    error: str
    isFirst: bool


class Edit(TypedDict):
    path: str  # absolute
    patch: str  # "" if the transcript has none
    content: str | None  # the whole file, if it may have replaced lines that the patch lacks
    at: float


class UsageWindow(TypedDict):
    minutes: int
    percent: float  # used
    resetsAt: float


class Account(TypedDict):
    """One reading of the usage windows of whoever is logged in with a config folder."""

    agent: str
    folder: str
    name: str  # of a limit that is not the account's general one
    at: float
    windows: list[UsageWindow]


class Gauge(TypedDict, total=False):
    """How a session stood at its latest request to the model."""

    model: str
    context: int | None  # tokens; None if it has been compacted, and not counted since
    window: int  # the most that its context can hold; 0 if that is not known
    at: float
    accounts: list[Account]


class InboxQuestion(TypedDict):
    id: str
    text: str
    note: str
    options: list[str]
    agent: str
    project: str
    at: Time | None


class Item(TypedDict):
    """A Story or an Epic, as the engine last left it."""

    key: str  # unique across workspaces
    id: str
    title: str
    workspace: str  # the folder in which it is being worked on
    database: str  # the Beads folder, which the worktrees of a repository share
    run: str  # what to continue to move it on: itself, its Epic or a batch
    # "paused": nothing is running, and it asks nothing of the person itself.
    state: Literal["active", "paused", "gate", "input", "failed", "closed"]
    steps: list[Step]
    note: str  # the reason for a failure, or the question that awaits input
    request: str  # the whole approval request, at a gate
    digest: str  # names what an answer would apply to
    shown: bool  # the request went to the driving session, not just to the board
    brief: str  # its state and phase prompt, for a session that lost its context
    agent: str
    session: str
    updated: float
    approved: bool
    takesGuidance: bool  # an attempt failed, and an answer goes to the next one
    unfinished: bool  # it is closed, but did not pass its last phase
    # Not stored with it:
    answered: bool
    returns: "list[Return]"  # oldest first


class Return(TypedDict):
    """The person sends an item back: to its design, or without a reason to its gate."""

    name: str
    reason: str


class GateAnswer(TypedDict):
    digest: str
    approve: bool
    reason: str


class SavedCard(TypedDict):
    """Enough of a card to put it back on the board."""

    row: str
    agent: str
    project: str
    task: str
    kind: str
    text: str


class Receipt(TypedDict):
    state: Delivery
    sender: Process | None  # set while that process is handing the reply over
    source: Source  # the card's
    session: str  # its name, or ""
    pid: int  # of the session's process, since a letter is for that run alone
    subject: str  # the id of the request or inbox question, or the lifecycle item's key
    question: str  # as the sidecar has it, if the request outlives a turn
    card: SavedCard | None  # for a reply that goes as a message
    reply: str  # the reply's id
    via: str  # the view that sent it
    choices: list[int]
    chosen: list[str]  # their labels, as shown
    scope: NotRequired[str]  # the label of an approval that is wider than this once
    text: str
    at: Time
    # Of an instruction:
    mode: NotRequired[Mode]
    lostAtInterrupt: NotRequired[bool]  # if it has not been read by then
    calledBack: NotRequired[bool]  # the agent holds it, and its prompt's hook is to refuse it
    gist: NotRequired[str]  # masked and clipped, so it can stay after delivery


TaskAction = Literal["add", "tick", "untick", "edit", "remove", "archive", "restore"]


class TaskFields(TypedDict):
    """A hand-kept task as a form shows it."""

    title: str
    project: str
    due: str  # YYYY-MM-DD, or ""
    notes: list[str]
    steps: list[str]  # the lines of a checklist


class TaskVersion(TypedDict):
    project: str
    title: str
    lines: list[str]  # as the progress file has them


class TaskChange(TypedDict):
    """Something that the person did to a task, with what it takes to undo that."""

    id: str
    action: TaskAction
    title: str
    journal: list[tuple[str, str]]  # a line and what took its place; either may be ""
    steps: NotRequired[list[str]]  # those that were ticked or unticked
    before: NotRequired[TaskVersion]
    after: NotRequired[TaskVersion]
    # Of one that left the board:
    filed: NotRequired[str]  # its key in the archive
    above: NotRequired[str]  # the title of the task that followed it
    session: NotRequired[Session]  # its sidecar before
    left: NotRequired[Session | None]  # and after
    # Of one that came onto the board:
    origin: NotRequired[str]  # where undo puts it: "archive" or "removed"
    row: NotRequired[str]  # its key, if it is a session's again


class Sequel(TypedDict, total=False):
    """What a change to a task does to files other than the progress file."""

    journal: list[tuple[str, str]]
    remember: TaskChange
    forget: str  # the id of the change that this one undoes
    # Each is a key in the archive, and how many such tasks are there while this one is.
    filed: tuple[str, int]
    restored: tuple[str, int]
