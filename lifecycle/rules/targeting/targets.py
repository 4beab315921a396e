"""The target resolver: what a free-form request is about.

A model may offer an intent. It only ever settles what the wording and the IDs leave open.
"""

import re
from collections.abc import Container
from dataclasses import dataclass

from agent_board.board.core.verdicts import names, read_verdict, subject_of
from agent_board.lifecycle.rules.issues import Issue, Tracker
from agent_board.lifecycle.rules.phases import EPIC, GRAPHS, MEMBER, STORY, Graph
from agent_board.lifecycle.rules.positions import RefusalError
from agent_board.lifecycle.rules.targeting.intents import Intent
from agent_board.lifecycle.rules.targeting.wording import (
    BATCH,
    GO_ON,
    is_command_on,
    kind_resumed,
    only_declines,
    opens_by_resuming,
    squeezed,
    substance,
)
from agent_board.lifecycle.rules.validation import check_phase_labels

_EPICS = re.compile("epic|史诗|史詩", re.IGNORECASE)
_RESUME_ONE = re.compile(rf"(?:{GO_ON} )?(?:(?:story|epic|task) )?([\w.-]*\w)\W?", re.IGNORECASE)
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
    text = squeezed(request)
    if BATCH.search(text):
        return AllEpics()
    if item_id:
        return item_named(tracker, item_id)
    ids = _ids_in(tracker, prefix, text, intent)
    if ids and not _only_cites(tracker, text, [*ids], intent):
        items = (item_named(tracker, word, called) for word, called in ids.items())
        return _only(
            [*{item.id: item for item in items}.values()], "The request names several items"
        )
    if intent == "batch":
        if _EPICS.search(text):
            return AllEpics()
        raise RefusalError(
            "The request does not ask for all open Epics.", "Say so, or name one item."
        )
    if only_declines(text):
        raise RefusalError(
            "The request describes no change, and does not say to go on.",
            "To hold an approved item, the person sends `withdraw ID`.",
        )
    is_resume = (
        not substance(text) or kind_resumed(text) or (not intent and opens_by_resuming(text))
    )
    if intent == "resume" or is_resume:
        return _only(_resumable(tracker, text), "Several items are open")
    graph = EPIC if intent == "epic" or (not intent and _INITIATIVE.search(text)) else STORY
    same = [
        item
        for item in tracker.open_members(*GRAPHS)
        if squeezed(item.brief).casefold() == text.casefold()
    ]
    return _only(same, "Several open items match the request") if same else NewItem(graph)


def says_more(tracker: Tracker, request: str, target: AllEpics | Issue) -> bool:
    """Whether the request does more than pick its target."""
    if isinstance(target, AllEpics):
        return bool(substance(BATCH.sub(" ", squeezed(request))))
    return not substance(_without(request, tracker.issues)) <= _names(target)


def objects_to(tracker: Tracker, request: str, item: Issue) -> bool:
    """Whether the request names the item only to stop it or to send it back."""
    is_refining = (
        names(subject_of(request), item.id) and read_verdict(request, item.id)[0] == "refine"
    )
    return is_refining or only_declines(_without(request, tracker.issues))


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


def _ids_in(tracker: Tracker, prefix: str, text: str, intent: Intent | None) -> dict[str, str]:
    """Each word that is meant as an ID, with the type that the word before gives it."""
    words = _WORD.findall(text)
    is_new = intent in ("story", "epic")
    sole = "" if is_new else _sole_word(tracker, text)
    found: dict[str, str] = {}
    for before, word in zip(["", *words], words, strict=False):
        called = before.lower() if before.lower() in _TYPES else ""
        # "api-key" is prose, unless the words before it or its own shape make it an ID.
        is_mistyped = word.lower().startswith(f"{prefix.lower()}-") and (
            called
            or _is_like_an_id(tracker, prefix, word)
            or (not is_new and is_command_on(text, word))
        )
        if word in tracker.issues or word == sole or is_mistyped:
            found[word] = called or found.get(word, "")
    return found


def _only_cites(tracker: Tracker, text: str, ids: list[str], intent: Intent | None) -> bool:
    """Whether the IDs are mere examples in a request for something new: "same style as ID"."""
    if intent not in ("story", "epic") or is_command_on(text, ids[0]):
        return False
    if not substance(_without(text, ids)):
        return False
    # An item that can be worked on outranks an initiative.
    cited = (tracker.issues.get(each) for each in ids)
    return intent == "story" or all(
        each and (each.closed or MEMBER not in each.labels) for each in cited
    )


def _without(text: str, ids: Container[str]) -> str:
    return _WORD.sub(lambda word: "" if word[0] in ids else word[0], text)


def _resumable(tracker: Tracker, text: str) -> list[Issue]:
    """Those that the words describe; or else all, with an Epic standing for its Stories."""
    items = tracker.open_members(*GRAPHS)
    if words := substance(text):
        kind = kind_resumed(text)
        fitting = (item for item in items if words <= _names(item))
        items = [item for item in fitting if kind in ("", item.issue_type)] or items
    ids = {item.id for item in items if item.graph is EPIC}
    return [item for item in items if ids.isdisjoint(item.parents)]


def _names(item: Issue) -> set[str]:
    return substance(f"{item.title}\n{item.brief}")


def _sole_word(tracker: Tracker, text: str) -> str:
    """The X of "continue X", or a lone word that is part of an ID: meant as one, right or not."""
    found = _RESUME_ONE.fullmatch(text) if substance(text) else None
    if found and (found.start(1) or any(found[1] in known for known in tracker.issues)):
        return found[1]
    return ""


def _is_like_an_id(tracker: Tracker, prefix: str, word: str) -> bool:
    has_digit = any(map(str.isdigit, word[len(prefix) :]))
    return has_digit or any(known.lower().startswith(word.lower()) for known in tracker.issues)


def _only(items: list[Issue], several: str) -> Issue:
    if not items:
        raise RefusalError("No Story or Epic is open.", "Describe the change that you want.")
    if len(items) > 1:
        raise RefusalError(f"{several}: {', '.join(item.id for item in items)}.", _NAME_ONE)
    return items[0]
