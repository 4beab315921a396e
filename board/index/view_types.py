"""What search and usage give a view. All text is worded and masked."""

from typing import Literal

from typing_extensions import TypedDict

from agent_board.board.view_types import Action, Cell

Grouping = Literal["day", "project", "model", "session"]
Found = Literal["title", "note", "step", "prompt", "message", "file"]


class Indexing(TypedDict):
    """The results beside it are incomplete, so ask again."""

    percent: int
    text: str


class Hit(TypedDict):
    """A session, or a task that has none."""

    source: Literal["board", "archive", "removed", "journal", "transcript"]
    session: str  # its name, for the actions; "" if there is none
    id: str  # its agent's id for it
    key: str  # of its row, if that is on the board
    filedAs: str  # for `restore_task`, if it is archived or removed
    agent: str
    project: str
    branch: str
    folder: str
    title: str
    updatedAt: str | None
    found: Found  # what the excerpt is from
    excerpt: list[Cell]  # the pieces of one line; the query's words have the style "match"
    steps: list[tuple[str, str]]  # of its task: status and text
    notes: list[str]
    actions: list[Action]  # "open" and "resume"
    about: str  # one line: the place, the agent, the date and the source
    whence: str  # `source`, in words
    age: str
    label: str  # `found`, in words


class SearchResults(TypedDict):
    query: str  # as it was given, so that a late answer can be told from the current one
    hits: list[Hit]  # newest first
    total: int  # with those beyond the limit
    projects: list[str]  # of all that match, whatever the filters, so that a view can offer them
    agents: list[str]  # likewise
    summary: str
    notices: list[str]
    indexing: Indexing | None


class Figures(TypedDict):
    inputTokens: int  # not from or for the cache
    outputTokens: int
    cacheCreationTokens: int
    cacheReadTokens: int
    totalTokens: int
    cost: float | None  # in US dollars; None if no token has a price
    estimatedCost: float  # the part of it that is not the agent's own figure
    unpricedTokens: int


class UsageRow(Figures):
    key: str  # a date, a project, a model or a session's id
    label: str
    session: str  # its name, if the row is a session that can still be read
    tokensText: str  # "1.2M"
    costText: str  # "~$3.40"


class UsageReport(TypedDict):
    by: Grouping
    since: str | None
    rows: list[UsageRow]
    totals: UsageRow
    unpricedModels: list[str]
    notes: list[str]  # They explain the marks in `costText`, so show them.
    indexing: Indexing | None
