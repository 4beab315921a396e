"""What a session and its tasks are called."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Item, Session, SessionTask

# Requests that hold the agent until they are answered, as opposed to those that outlive a turn.
DIALOGS = ("permission", "question", "plan", "dialog")
CARD_ID_LENGTH = 16
LABEL = "[agent-board "
_PLAIN = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
ANSWERABLE = ("gate", "input")  # an item's states, and its cards' sources, that await a GateAnswer


def session_name(agent: str, session_id: str) -> str:
    """A name for files and markers, unique to the agent and its whole session id."""
    both = agent + session_id
    if len(both) <= 120 and both.isascii() and not both.encode().translate(None, _PLAIN):
        return f"{agent}.{session_id}"
    from hashlib import sha256

    return sha256(ascii((agent, session_id)).encode()).hexdigest()[:32]


def ends_on_question(session: Session) -> bool:
    """Whether its last message asks something, with a card or without."""
    has_card = any(request["kind"] == "closing" for request in session["requests"])
    return session["turn"] == "ended" and (has_card or bool(session["offer"]))


def name_of(session: Session) -> str:
    return session_name(session["agent"], session["id"])


def is_sent_back(item: Item) -> bool:
    """The person has asked for a refinement, which the engine has yet to take up."""
    return any(each["reason"] for each in item["returns"])


def new_task(number: int) -> SessionTask:
    return {
        "number": number,
        "title": "",
        "titleFrom": "filler",
        "project": "",
        "context": "",
        "steps": [],
        "reportedDone": False,
        "followedUp": False,
        "finishedAt": None,
        "journaled": [],
        "journaledAs": [],
    }


def current_task(session: Session) -> SessionTask | None:
    """None before the first task, and after the current one is archived."""
    tasks = session["tasks"]
    return tasks[-1] if tasks and "followedBy" not in tasks[-1] else None


def project_of(session: Session, task: SessionTask) -> str:
    return task["project"] or session["project"]


def title_of(task: SessionTask) -> str:
    """As files hold it, in any language."""
    return task["title"] or "…"


def labelled(card_id: str, message: str) -> str:
    """The label tells the prompt hook that the person did not type this, and whose reply it is."""
    return f"{LABEL}{card_id}] {message}"


def message_ids(prompt: str) -> list[str]:
    """Of the board's messages in a prompt."""
    return [rest[:CARD_ID_LENGTH] for rest in prompt.split(LABEL)[1:]]
