"""What the index asks of the agents' side. Import it only under `TYPE_CHECKING`."""

from collections.abc import Iterable
from typing import Any, Literal, Protocol, TypedDict

# A transcript's address, a stamp that changes whenever it does, and about how many bytes it has.
Listed = tuple[str, str, int]
# Uncached input, output, cache reads, all cache writes, and those of them that last an hour.
Tokens = tuple[int, int, int, int, int]
# One request to a model: an id that its copies share, its time, the model, the tokens, the agent's
# own cost in dollars, and whether it is known to be a fork's copy.
Request = tuple[str, float, str, Tokens, float | None, bool]
PassageKind = Literal["prompt", "message", "file"]
Passage = tuple[PassageKind, float, str]  # with its time and its masked text
Place = dict[str, Any]  # how far a transcript has been read; plain JSON


class Origin(TypedDict):
    session: str  # for a subagent's transcript, the id of the session that it works for
    folder: str
    isSubagent: bool


class Bill(TypedDict):
    """An agent's own running totals. They include requests that no transcript shows."""

    account: str  # A fork goes on from its parent's totals, under the same account.
    at: float
    models: dict[str, tuple[Tokens, float | None]]


class Gain(TypedDict):
    """What a transcript holds beyond a place. All text is masked."""

    isWhole: bool  # it was read from its start, since it is new or has been replaced
    place: Place
    title: str
    branch: str
    began: float
    at: float  # of its last record
    passages: list[Passage]
    lastMessage: Passage | None  # Its turn may go on, so the next gain repeats or replaces it.
    requests: list[Request]
    bills: list[Bill]
    billedUntil: float | None  # when it went on after its last bill


class Records(Protocol):
    """Every agent's past sessions."""

    def config_folders(self) -> Iterable[tuple[str, str]]:
        """Each agent, with each folder that the environment suggests for it."""

    def transcripts(self, agent: str, config_folder: str) -> Iterable[Listed]: ...

    def origin_of(self, agent: str, address: str) -> Origin | None:
        """None while it says nothing of whose it is. Raises OSError."""

    def gain_of(self, agent: str, address: str, origin: Origin, place: Place) -> Gain:
        """An empty place is its start. Raises OSError."""
