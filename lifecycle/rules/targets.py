"""The target resolver: what a free-form request is about.

A model may offer an intent. It only ever settles what the wording and the IDs leave open.
"""

import re
from dataclasses import dataclass

from agent_board.lifecycle.rules.intents import Intent
from agent_board.lifecycle.rules.issues import Issue, Tracker
from agent_board.lifecycle.rules.phases import EPIC, GRAPHS, STORY, Graph
from agent_board.lifecycle.rules.positions import RefusalError
from agent_board.lifecycle.rules.validation import check_phase_labels

_GO_ON = r"(?:run|advance|continue|resume|process|deliver|finish|proceed|go on|carry on|work on)"
# As a command: "add a page that lists all open Epics" is an ordinary change.
_BATCH = re.compile(
    rf"(?:^|[.;:,\n] ?|\b(?:and|then|please|also|you) ){_GO_ON}"
    r"(?: with| through| (?:the )?(?:prism|lifecycle) (?:for|on))? "
    r"(?:all|every|each)(?: of)?(?: the| my| our)?(?: open)?(?: prism)? epics?"
    r"(?= ?[.;:,!?\n]|$| (?:and|then|please|now|too)\b)"
    r"|^all(?: open)?(?: prism)? epics\W?$"
    r"|^[请請]?(?:运行|運行|执行|執行|继续|繼續|推进|推進)(?:所有|全部).{0,8}(?:epic|史诗|史詩)",
    re.IGNORECASE,
)
_EPICS = re.compile("epic|史诗|史詩", re.IGNORECASE)
_RESUME = re.compile(
    rf"(?:please )?(?:(?:{_GO_ON}|next|keep going|go ahead|yes|ok|status)(?: with)?"
    r"(?: it| work| (?:the |my |our )?(?:lifecycle|prism|story|epic))?(?: please)?|继续|繼續)?\W?",
    re.IGNORECASE,
)
_RESUMING = re.compile(r"(?:please )?(?:continue|resume|carry on|pick up)\b", re.IGNORECASE)
_SKILL_NAME = re.compile(r"\A\s*[$/](?:agent-board-lifecycle|prism-callee[:-]lifecycle)(?:\s+|\Z)")
_RESUME_ONE = re.compile(rf"(?:{_GO_ON} )?(?:(?:story|epic|task) )?([\w.-]*\w)\W?", re.IGNORECASE)
_INITIATIVE = re.compile(
    r"^(?:(?:start|create|plan|open) )?(?:an? )?(?:new )?(?:epic|initiative)\b"
    r"|\bas an? (?:epic|initiative)\b|\bmulti-story\b|\b(?:several|multiple) stories\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"[A-Za-z0-9_]+(?:[.-][A-Za-z0-9_]+)*")
_TYPES = ("story", "epic", "task")
_NAME_ONE = "Name one Story, Epic or Task by its whole ID."


@dataclass(frozen=True)
class AllEpics:
    pass


@dataclass(frozen=True)
class NewItem:
    graph: Graph


def resolve(
    tracker: Tracker, prefix: str, request: str, intent: Intent | None = None, item_id: str = ""
) -> AllEpics | Issue | NewItem:
    text = _squeeze(request)
    if _BATCH.search(text):
        return AllEpics()
    if item_id:
        return item_named(tracker, item_id)
    if named := _items_named(tracker, prefix, text, intent):
        return _only(named, "The request names several items")
    if intent == "batch":
        if _EPICS.search(text):
            return AllEpics()
        raise RefusalError(
            "The request does not ask for all open Epics.", "Say so, or name one item."
        )
    if intent == "resume" or is_bare_resume(text) or (not intent and _RESUMING.match(text)):
        return _only(tracker.open_members(*GRAPHS), "Several items are open")
    graph = EPIC if intent == "epic" or (not intent and _INITIATIVE.search(text)) else STORY
    same = [
        item
        for item in tracker.open_members(*GRAPHS)
        if _squeeze(item.brief).casefold() == text.casefold()
    ]
    return _only(same, "Several open items match the request") if same else NewItem(graph)


def without_skill_name(request: str) -> str:
    """A model that passes a prompt on whole includes the name that it was invoked by."""
    return _SKILL_NAME.sub("", request)


def is_bare_resume(request: str) -> bool:
    return bool(_RESUME.fullmatch(_squeeze(request)))


def item_named(tracker: Tracker, item_id: str, called: str = "") -> Issue:
    """The Story or Epic that an exact ID stands for. `called` is the type that it was given."""
    issue = tracker.issues.get(item_id)
    if not issue:
        raise RefusalError(f"No item has the ID {item_id}.", _NAME_ONE)
    if issue.issue_type not in _TYPES or called not in ("", issue.issue_type):
        wanted = called or "story, epic or task"
        raise RefusalError(f"It is of type {issue.issue_type}, not {wanted}.", _NAME_ONE, issue)
    if issue.issue_type in GRAPHS:
        return issue
    check_phase_labels(issue, issue)
    parents = [tracker.issues.get(parent) for parent in issue.parents]
    if len(parents) == 1 and parents[0] and parents[0].issue_type == "story":
        return parents[0]
    raise RefusalError(
        f"A Task needs exactly one Story parent; it has {', '.join(issue.parents) or 'none'}.",
        f"Give it one with `bd update {issue.id} --parent STORY`, or name the Story.",
        issue,
    )


def _items_named(tracker: Tracker, prefix: str, text: str, intent: Intent | None) -> list[Issue]:
    words = _WORD.findall(text)
    sole = "" if intent in ("story", "epic") else _sole_word(tracker, text)
    found = {}
    for before, word in zip(["", *words], words, strict=False):
        called = before.lower() if before.lower() in _TYPES else ""
        if word in tracker.issues or word == sole or _is_mistyped(tracker, prefix, word, called):
            item = item_named(tracker, word, called)
            found[item.id] = item
    return list(found.values())


def _sole_word(tracker: Tracker, text: str) -> str:
    """The X of "continue X", or a lone word that is part of an ID: meant as one, right or not."""
    found = None if is_bare_resume(text) else _RESUME_ONE.fullmatch(text)
    if found and (found.start(1) or any(found[1] in known for known in tracker.issues)):
        return found[1]
    return ""


def _is_mistyped(tracker: Tracker, prefix: str, word: str, called: str) -> bool:
    """Whether an unknown word was meant as an ID, and is not prose such as "api-key"."""
    return word.startswith(f"{prefix}-") and (
        bool(called)
        or any(map(str.isdigit, word.removeprefix(prefix)))
        or any(known.startswith(word) for known in tracker.issues)
    )


def _only(items: list[Issue], several: str) -> Issue:
    if not items:
        raise RefusalError("No Story or Epic is open.", "Describe the change that you want.")
    if len(items) > 1:
        raise RefusalError(f"{several}: {', '.join(item.id for item in items)}.", _NAME_ONE)
    return items[0]


def _squeeze(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))
