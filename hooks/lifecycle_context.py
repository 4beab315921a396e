"""What hooks tell an agent about the lifecycle, and the `approve ID` prompt. No hook runs `bd`."""

from __future__ import annotations

from agent_board.hooks.agents.shared.registry import identity_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Item, Session
    from agent_board.board.system.paths import Paths

CONTEXT_LIMIT = 8000
_SKILLS = {
    "agent-board-lifecycle": "agent-board-lifecycle",
    "prism-callee-lifecycle": "prism-callee-lifecycle",
    "prism-callee:lifecycle": "prism-callee-lifecycle",
}
_OPENINGS = ("$", "/", "approve", "refine", "withdraw")


def on_prompt(paths: Paths, session: Session, prompt: str) -> str:
    """The context for a prompt that the person typed; nearly always none."""
    prompt = prompt.strip()
    if not prompt[:8].lower().startswith(_OPENINGS) or not _is_on(paths):
        return ""
    if prompt[0] not in "$/":
        return _answer(paths, session, prompt)
    first = prompt.split(None, 1)[0]
    skill = _SKILLS.get(first[1:])
    if not skill or not _is_ours(paths, session, skill):
        return ""
    parts = []
    identity = identity_of(session["agent"])
    if not identity or first != identity.SKILL_PREFIX + skill:
        # The agent does not load a skill that is named this way.
        parts.append(_template(f"skills/{skill}/SKILL.md").split("---\n", 2)[2])
    named = {word.strip(".,:;!?()`'\"") for word in prompt.split()}
    nearby = [item for item in _open_items(paths) if item["workspace"] == session["cwd"]]
    return _context(parts, [item for item in nearby if item["id"] in named] or nearby)


def on_resume(paths: Paths, session: Session) -> str:
    """The context for a resumed or compacted session that was driving an item."""
    driven = [item for item in _open_items(paths) if _drives(session, item)]
    return _context([], driven) if driven and _is_on(paths) else ""


def _is_on(paths: Paths) -> bool:
    from agent_board.board.store.settings import lifecycle_is_on

    return lifecycle_is_on(paths.settings)


def _is_ours(paths: Paths, session: Session, skill: str) -> bool:
    """Prism's plugin has the `prism-callee` names too; they are ours only where setup put them."""
    from agent_board.board.store.installs import has_skill

    return skill.startswith("agent-board") or has_skill(paths, session["agent"], skill)


def _answer(paths: Paths, session: Session, prompt: str) -> str:
    """Record the person's verdict on an item. If that cannot be done, the model is told why."""
    from agent_board.board.core.verdicts import names, read_verdict, subject_of
    from agent_board.board.system.git import worktree_of

    # An approved item that was closed with `bd` is reopened, so it can still be sent back.
    items, subject = _open_items(paths, or_unfinished=True), subject_of(prompt)
    if not (named := [item for item in items if names(subject, item["id"])]):
        return _about_a_typo(session, items, prompt)
    here = worktree_of(session["cwd"])
    near = (
        each for each in named if _drives(session, each) or worktree_of(each["workspace"]) == here
    )
    item = next(near, None)
    verb, reason = read_verdict(prompt, (item or named[0])["id"])
    if not verb:
        note = "unclear"
    elif not session["attended"]:
        note = "unattended"
    else:
        note = _record(paths, session, item, verb, reason) if item else "elsewhere"
    return _note(note, item or named[0])


def _about_a_typo(session: Session, items: list[Item], prompt: str) -> str:
    """If the prompt opens with something like the ID of the session's item, it was meant for it."""
    words = [word.strip("`'\"") for word in prompt.lower().split(None, 3)[1:3]]
    for item in items:
        prefix = item["id"].lower().rpartition("-")[0] + "-"
        if _drives(session, item) and any(word.startswith(prefix) for word in words):
            return _note("unclear", item)
    return ""


def _note(note: str, item: Item) -> str:
    text = _template(f"lifecycle/notes/{note}.md")
    return text.format(id=item["id"], run=item["run"], workspace=item["workspace"])


def _record(paths: Paths, session: Session, item: Item, verb: str, reason: str) -> str:
    """Returns the name of the note for the model."""
    from agent_board.board.core.sessions import is_sent_back
    from agent_board.board.store.items import answer_gate, send_back

    if verb == "withdraw" and not (item["approved"] or item["unfinished"]):
        return "not-approved"
    if verb != "approve":
        send_back(paths, item["key"], reason)
    elif item["state"] != "gate" or is_sent_back(item):
        return "not-at-gate"
    elif not (item["shown"] and _drives(session, item)):
        return "not-shown"
    else:
        answer_gate(paths, item["key"], item["digest"], True, "")
    return "answered"


def _open_items(paths: Paths, *, or_unfinished: bool = False) -> list[Item]:
    from agent_board.board.store.items import read_items

    items = [
        item
        for item in read_items(paths)[0]
        if item["state"] != "closed" or (or_unfinished and item["unfinished"])
    ]
    return sorted(items, key=lambda item: item["updated"], reverse=True)


def _drives(session: Session, item: Item) -> bool:
    return (item["agent"], item["session"]) == (session["agent"], session["id"])


def _context(parts: list[str], items: list[Item]) -> str:
    """The latest item in full; the others by the line that gives their state."""
    if items:
        others = "".join(
            "- " + item["brief"].partition("\n")[0][:120] + "\n" for item in items[1:6]
        )
        note = _template("lifecycle/notes/state.md")
        parts = [*parts, note.format(others=others, brief=items[0]["brief"])]
    return "\n".join(parts).strip()[: CONTEXT_LIMIT - 1]


def _template(name: str) -> str:
    from agent_board.templates import read_template

    return read_template(name)
