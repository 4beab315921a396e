"""The parts that an agent's folder may have. Each is a module, and only `events.py` is required.

mypy alone reads this file and `conformance.py`, so they cost a hook nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from agent_board.board.core.shapes import Gauge, Running, Session
from agent_board.board.index.shapes import Listed, Origin
from agent_board.board.replies.calls import ToolCall
from agent_board.board.replies.routes import Dialog, Route
from agent_board.hooks.agents.shared.call import Call
from agent_board.hooks.recording.event import Event, Payload, Record, Sighting


class Events(Protocol):
    """`events.py`: the agent's hook payloads."""

    def translate(self, payload: Payload, call: Call) -> Event | None: ...

    def context_output(self, payload: Payload, text: str) -> str:
        """What the hook prints to put `text` before the model."""


class Borrowed(Protocol):
    """`borrowed.py`: for an agent that also runs Claude Code's hooks."""

    def is_sender(self, payload: Payload) -> bool: ...

    def has_own_hooks(self) -> bool: ...


class Transcript(Protocol):
    """`transcript.py`: the agent's own record of a session."""

    @property
    def ROW_SIGNS(self) -> Sequence[bytes]:  # noqa: N802
        """A line that holds none of these is not even parsed."""

    @property
    def EDIT_SIGNS(self) -> Sequence[bytes]:  # noqa: N802
        """A line that tells of an edit holds one of these."""

    def records_of(self, row: Payload) -> Iterable[Record]:
        """Oldest first. It sees one row at a time, so a file can be read in either direction."""


class ContinuedTranscript(Transcript, Protocol):
    """A `transcript.py` whose agent may go on with a session in a new file."""

    def earlier_files(self, session: Session) -> Iterable[tuple[str, int]]:
        """Newest first, each with the number of its bytes that are still in the conversation."""


class StoredTranscript(Transcript, Protocol):
    """A `transcript.py` whose rows are not the lines of a file fetches them itself."""

    def is_ahead(self, session: Session) -> bool:
        """Whether it may hold what hooks have missed. Only then does catching up read it."""

    def rows_back(self, address: str) -> Iterable[Payload]:
        """Newest first. The address is the session's `transcript`."""

    def rows_from(self, address: str, offset: int) -> Iterable[tuple[Payload, int]]:
        """Oldest first, each with the offset to go on from. Only rows that will not change."""


class History(Protocol):
    """`history.py`: all the sessions that the agent has kept, for the index. No hook loads it."""

    def config_folders(self) -> Iterable[str]:
        """By default, and by the environment. The index adds those that setup has recorded."""

    def transcripts(self, config_folder: str) -> Iterable[Listed]:
        """Subagents' too. It runs before every search, so it opens none of them."""

    def origin_of(self, address: str) -> Origin | None: ...

    def name_of(self, address: str, session_id: str) -> str:
        """The session's title, if the agent keeps that outside the transcript."""

    def whole_rows(self, address: str) -> Iterable[Payload] | None:
        """Oldest first. None for a file of JSON lines, which is read on from an offset."""

    def worth_parsing(self, lines: Iterator[bytes]) -> Iterator[bytes]:
        """The lines that the index needs. Most of a transcript is tools' output."""

    def records_of(self, row: Payload) -> Iterable[Record]:
        """Those of `transcript.py`, with subagents' usage and what else only the index needs."""


class Delegating(Protocol):
    """`delegated.py`: the edits of subagents that have transcripts of their own."""

    def subagent_edits(self, session: Session, within: int, since: float) -> Iterable[Record]:
        """It reads about `within` bytes in all, and may leave out what is older than `since`."""


class Metering(Protocol):
    """`meters.py`: what a row of the transcript says of the main agent's model and context."""

    @property
    def SIGNS(self) -> Sequence[bytes]:  # noqa: N802
        """A line that holds none of these is not even parsed."""

    def gauge_in(self, row: Payload, transcript: str) -> Gauge:
        """Only what this row says. The newest row that has a fact wins."""


class AccountMetering(Metering, Protocol):
    """A `meters.py` whose gauges have `accounts` too."""

    def account_folder(self, transcript: str) -> str: ...


class Observer(Protocol):
    """`evidence.py`: what neither its hooks nor its transcript say."""

    def observe(self, session: Session) -> Sighting:
        """The session is already caught up with its transcript."""


class Finder(Protocol):
    """`finding.py`: the sessions that are open, whether or not they have fired a hook."""

    def open_sessions(self, config_folder: str) -> Iterable[Event]:
        """A `start` event for each, with its transcript and its `pid` or `server`."""


class Census(Protocol):
    """`census.py`: for an agent whose processes cannot always be tied to their sessions."""

    def unhooked_processes(self, config_folder: str) -> Iterable[Running]:
        """Those that use this folder, run sessions and may lack our hooks; no mere launcher.

        Setup and doctor name each that is the `pid` or `server` of no known session.
        """


class Identity(Protocol):
    """`identity.py`: how its shells and its MCP calls name their session."""

    SESSION_VARIABLE: str
    SKILL_PREFIX: str  # if a prompt that starts with it and a skill's name loads that skill

    @property
    def MARKER_VARIABLES(self) -> Sequence[str]:  # noqa: N802
        """Others that its shell commands inherit."""

    @property
    def RESUME_COMMAND(self) -> Sequence[str]:  # noqa: N802
        """Less the session's id."""

    def session_of_mcp_call(self, meta: dict[str, object]) -> str | None: ...


class Calls(Protocol):
    """`calls.py`: what a call that awaits permission does, and the wider ways to allow it."""

    def describe(self, call: ToolCall, dialog: Dialog) -> None:
        """Fills the call in, taking out each argument that it has put into a better form."""


class Replying(Protocol):
    """`replies.py`: how the person's answers reach it."""

    @property
    def ROUTE(self) -> type[Route]: ...  # noqa: N802


class Waiting(Protocol):
    """`waiting.py`: the hook's side of a route that needs a waiting process."""

    def after_ask(self, call: Call, payload: Payload, event: Event, session: Session) -> str:
        """What the hook prints, once it has recorded a request."""

    def await_reply(self, call: Call, payload: Payload, event: Event) -> str:
        """The text to wake the agent with, if a reply came."""

    def stop_turn(self, call: Call, payload: Payload, event: Event, session: Session) -> str:
        """What the hook prints to end a turn that has `stopAsked`; "" if this hook cannot."""

    def refuse_prompt(self) -> str:
        """What a prompt's hook prints to keep it from the model, if the route `calls_back`."""
