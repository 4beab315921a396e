"""The approval request: all that an approval covers, and what changed since the last answer."""

from pydantic import BaseModel

from agent_board.lifecycle.rules.approval import fingerprint, scope_of
from agent_board.lifecycle.rules.boundary import without_headings
from agent_board.lifecycle.rules.issues import Issue, Tracker
from agent_board.templates import read_template


class Plan(BaseModel):
    """An item as the person was shown it."""

    texts: dict[str, str]  # by their labels in the request
    children: dict[str, str]  # ID: a fingerprint of its entry


def plan_of(tracker: Tracker, item: Issue) -> Plan:
    texts = {
        "acceptance": item.acceptance_criteria,
        "request": item.brief,
        "requirements": item.requirements,
        item.graph.design: item.design,
    }
    children = {
        each.id: fingerprint(each.title, scope_of(item, each), each.depends_on, each.set_aside)
        for each in tracker.children(item)
    }
    return Plan(texts=texts, children=children)


def approval_request(tracker: Tracker, item: Issue, answered: Plan | None) -> str:
    """`answered` is the plan that the person last approved or sent back."""
    now = plan_of(tracker, item)
    before = answered or now
    texts = {}
    for name, text in now.texts.items():
        marks = _differences(before.texts.get(name, ""), text, is_promise=name != item.graph.design)
        texts[name] = "\n\n".join(filter(None, (text, marks)))
    acceptance = texts.pop("acceptance")
    design = "\n\n".join(
        f"**{name.capitalize()}**\n\n{without_headings(text)}"
        for name, text in texts.items()
        if text
    )
    entries = (_entry(item, child, _mark(child, before, now)) for child in tracker.children(item))
    return read_template(f"lifecycle/requests/{item.issue_type}.md").format(
        id=item.id,
        acceptance=without_headings(acceptance),
        design=design,
        children=without_headings("\n".join(entries)),
        title=without_headings(" ".join(item.title.split())),
        changes=_summary(item, answered, now) if answered else "",
    )


def _differences(before: str, now: str, *, is_promise: bool) -> str:
    if before == now:
        return ""
    old, new = (
        dict.fromkeys(filter(None, map(str.strip, text.splitlines()))) for text in (before, now)
    )
    lines = [f"> - Removed: {line.removeprefix('- ')}" for line in old if line not in new]
    if new and old.keys().isdisjoint(new):
        # What is no longer promised must be seen; a design that is gone is only long.
        lines = [*(lines if is_promise else ()), "> - All of the text above is new."]
    else:
        lines += [f"> - Added: {line.removeprefix('- ')}" for line in new if line not in old]
    unlisted = ["> - The order or the layout of its lines."]
    return "\n".join(["> **Changed since your last answer:**", *(lines or unlisted)])


def _mark(child: Issue, before: Plan, now: Plan) -> str:
    if child.id not in before.children:
        return "**New:** "
    return "" if before.children[child.id] == now.children[child.id] else "**Changed:** "


def _entry(item: Issue, child: Issue, mark: str) -> str:
    remarks = [_ending(child)] if child.closed else []
    if child.depends_on:
        remarks.append(f"after {', '.join(child.depends_on)}")
    head = f"- {mark}`{child.id}` {child.title}" + (f" ({'; '.join(remarks)})" if remarks else "")
    return "\n  ".join([head, *scope_of(item, child).splitlines()])


def _ending(child: Issue) -> str:
    if child.finished:
        return "done"
    if child.closed_early:
        return "closed before its review, and will be reopened"
    if child.dropped:
        return "dropped, and will not be done"
    return f"closed without a review; `bd reopen {child.id}` keeps it"


def _summary(item: Issue, before: Plan, now: Plan) -> str:
    changed = [f"the {name}" for name, text in now.texts.items() if text != before.texts.get(name)]
    if before.children != now.children:
        gone = ", ".join(f"`{each}`" for each in before.children if each not in now.children)
        changed.append(f"the {item.graph.plan}" + (f", which no longer has {gone}" if gone else ""))
    if not changed:
        return "Nothing has changed since your last answer.\n\n"
    return f"Changed since your last answer, and marked above: {', '.join(changed)}.\n\n"
