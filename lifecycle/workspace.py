"""A Beads workspace while its lock is held: read it, decide, write, and read it again."""

from functools import cache
from typing import TypeVar

from agent_board.board.store.items import (
    find_item,
    read_answer,
    read_returns,
    remove_answer,
    remove_returns,
)
from agent_board.board.system.paths import Paths
from agent_board.lifecycle.beads import Beads, BeadsError
from agent_board.lifecycle.memory import load_memory, save_memory
from agent_board.lifecycle.rules.advance import answer_question, decide
from agent_board.lifecycle.rules.approval import (
    extended_digest,
    fingerprint,
    plan_digest,
    renewed_digest,
)
from agent_board.lifecycle.rules.changes import Change, Write
from agent_board.lifecycle.rules.course import added, failure_of, guide
from agent_board.lifecycle.rules.holding import Holder, held
from agent_board.lifecycle.rules.issues import Issue
from agent_board.lifecycle.rules.phases import GRAPHS, OWNERS, STORY
from agent_board.lifecycle.rules.positions import Position, RefusalError, at
from agent_board.lifecycle.rules.request import approval_request, plan_of
from agent_board.lifecycle.rules.selection import Deliver
from agent_board.lifecycle.rules.targeting.targets import item_named

_T = TypeVar("_T")


class LockedWorkspace:
    def __init__(self, paths: Paths, beads: Beads) -> None:
        self.paths = paths
        self.beads = beads
        self.database = beads.location.path
        self.memory = load_memory(paths, self.database)
        self.progress: list[str] = []
        self._read()
        self._has_adopted = self._adopt_approvals()

    def settle(self, item_id: str, *, take_answers: bool = True) -> Position:
        """Make every change that needs neither a model nor the person."""
        try:
            if self._outdated:
                self._read()
            return self._settle(item_id, take_answers)
        except RefusalError as refusal:
            return refusal.position
        except BeadsError as error:
            return self._beads_failed(item_id, error)

    def persist(self, change: Change) -> Position | None:
        """Gives a position only if the item can go no further."""
        try:
            self._commit(change)
        except BeadsError as error:
            return self._beads_failed(change.item, error)
        return None

    def reply(self, position: Position, text: str) -> Position | None:
        """Pass on what the person said about a question, or after a failure."""
        item = self.tracker.issues.get(position.item)
        if item and position.state == "input":
            return self.persist(answer_question(item, text))
        is_attempt = position.state == "work" or (position.state == "failed" and position.task)
        if item and is_attempt and failure_of(self.tracker, item):
            return self.persist(guide(self.tracker, item, text))
        self.not_used(
            text, "no question is open, no attempt has failed, and a reply cannot approve", item
        )
        return None

    def add_words(self, item: Issue, text: str) -> None:
        """Words that came with an item's ID count only while its plan is being made."""
        if not item.closed and item.graph.is_planning(item.phase):
            self.memory.requests[item.id] = added(self.memory.requests.get(item.id, ""), text)
            self.save()
        else:
            why = "is closed" if item.closed else "has its plan already"
            self.not_used(
                text, f"{item.name} {why}; for a new Story, give the intent `story`", item
            )

    def not_used(self, text: str, why: str, item: Issue | None = None) -> None:
        line = f'Not used: "{text}" ({why}).'
        if item and not item.closed:
            line += f" To change the plan, the person sends `refine {item.id} WHAT`."
        self.progress.append(line)

    def hold(self, position: Position, caller: Holder, *, take_over: bool) -> Position | None:
        """Give the caller the Task in hand, if there is one; or else say who has it."""
        story = self.tracker.issues.get(position.item)
        task = story and self.tracker.task_in_hand(story)
        if not (story and task and story.phase == STORY.build and position.state != "closed"):
            return None
        holder = self.memory.holders.get(task.id)
        if holder and not holder.admits(caller):
            if not take_over:
                return held(story, task, holder)
            self.progress.append(f"{holder.holds(task)} It is now taken over.")
        elif holder and (holder == caller or not caller.agent):
            return None
        self.memory.holders[task.id] = caller
        self.save()
        return None

    def is_approved(self, item: Issue) -> bool:
        """Whether the person has approved it, even if the engine has yet to take that up."""
        posted = find_item(self.paths, self.key(item.id))
        return item.id in self.memory.approvals or bool(posted and posted["approved"])

    def request_for(self, item: Issue) -> str:
        return approval_request(self.tracker, item, self.memory.answered.get(item.id))

    def look(self, item_id: str, take_answers: bool = True) -> Change | Deliver | Position:
        """What would happen next, without doing it."""
        item = item_named(self.tracker, item_id)
        answer = read_answer(self.paths, self.key(item.id)) if take_answers else None
        returns = read_returns(self.paths, self.key(item.id))
        approved = self.memory.approvals.get(item.id, "")
        return decide(self.tracker, item, approved, answer, returns, self._ready)

    def recover(self) -> None:
        """Complete transitions that an earlier call began, where Beads still matches them."""
        if self._has_adopted:
            self.save()
        for change in list(self.memory.pending.values()):
            try:
                if self._matches(change):
                    self._complete(change, resumed=True)
                    continue
            except BeadsError:
                self._read()
                edits = change.relabellings
                if any(len(self.tracker[edit.id].phase_labels) > 1 for edit in edits):
                    continue
            # Each order of writes leaves a state that the rules can go on from.
            del self.memory.pending[change.item]
            self.save()

    def write(self, *writes: Write) -> None:
        self._outdated = True
        for write in writes:
            self.beads.write(write)
        self._read()
        # bd can report success for an update that it skipped.
        if lost := [write.kind for write in writes if not write.landed(self.tracker)]:
            raise BeadsError(f"Beads does not show the {lost[0]} that was just written")

    def forget_closed(self) -> None:
        """An approval ends with its item: whatever is reopened meets its gate again."""
        memory, issues = self.memory, self.tracker.issues
        live = {each.id for each in issues.values() if not each.closed or each.closed_early}
        in_hand = {name for name in live if issues[name].assignee in OWNERS}
        before = memory.model_copy()
        memory.approvals = _only(memory.approvals, live)
        memory.requests = _only(memory.requests, live)
        memory.answered = _only(memory.answered, live)
        memory.holders = _only(memory.holders, in_hand)
        if memory != before:
            self.save()

    def save(self) -> None:
        save_memory(self.paths, self.database, self.memory)

    def key(self, item_id: str) -> str:
        return fingerprint(self.database, item_id)[:24]

    def _settle(self, item_id: str, take_answers: bool) -> Position:
        while True:
            match self.look(item_id, take_answers):
                case Change() as change:
                    self._commit(change)
                case Deliver(story):
                    position = self.settle(story)
                    if position.state != "closed":
                        return position
                case position:
                    return position

    def _commit(self, change: Change) -> None:
        # Only a relabelling takes several transactions. A claim is never replayed, since the
        # approval that allowed it may have lapsed by then.
        if change.relabellings:
            self.memory.pending[change.item] = change
            if change.answered:
                self.memory.answered[change.item] = plan_of(self.tracker, self.tracker[change.item])
            if change.approval:
                self.memory.requests.pop(change.item, None)
            self._set_approval(change.item, change.approval)
            self.save()
        self._complete(change, resumed=False)

    def _complete(self, change: Change, *, resumed: bool) -> None:
        if not resumed:
            self.write(*change.writes)
        elif not change.relabellings[-1].moved(self.tracker):
            self.write(*(write for write in change.writes if not write.landed(self.tracker)))
        if change.writes:
            # An answer counts once, and only for the state in which it was given.
            remove_answer(self.paths, self.key(change.item))
        remove_returns(self.paths, change.returns)
        if change.repairs:
            item, approved = self.tracker[change.item], self.memory.approvals.get(change.item, "")
            self._set_approval(
                item.id, extended_digest(self.tracker, item, approved, change.repairs)
            )
        if self.memory.pending.pop(change.item, None):
            self.save()
        self.progress.append(change.summary)

    def _matches(self, change: Change) -> bool:
        """Whether each item is where the record found it, where it leads, or between the two."""
        issues = self.tracker.issues
        return (
            all(
                edit.id in issues
                and {*edit.add, *edit.remove}.issuperset(issues[edit.id].phase_labels)
                for edit in change.relabellings
            )
            and not issues[change.item].closed
        )

    def _adopt_approvals(self) -> bool:
        """Renew release 0.1.0's approvals, which have no recorded plan. True if there were any."""
        memory, known = self.memory, len(self.memory.answered)
        for item_id in memory.approvals.keys() - memory.answered.keys():
            item = self.tracker.issues.get(item_id)
            if item and item.issue_type in GRAPHS:
                digest = renewed_digest(self.tracker, item, memory.approvals[item_id])
                if digest == plan_digest(self.tracker, item):
                    memory.approvals[item_id] = digest
                    memory.answered[item_id] = plan_of(self.tracker, item)
                    memory.requests.pop(item_id, None)
        return len(memory.answered) > known

    def _set_approval(self, item_id: str, digest: str | None) -> None:
        if digest:
            self.memory.approvals[item_id] = digest
        elif digest is not None:
            self.memory.approvals.pop(item_id, None)

    def _beads_failed(self, item_id: str, error: BeadsError) -> Position:
        next_action = f"Mend Beads, then continue {item_id}."
        if item := self.tracker.issues.get(item_id):
            return at(item, "failed", f"{error}.", next_action)
        return Position("failed", f"{error}.", next_action)

    def _read(self) -> None:
        self.tracker = self.beads.read()
        self._outdated = False
        self._ready = cache(self.beads.ready)


def _only(entries: dict[str, _T], ids: set[str]) -> dict[str, _T]:
    return {name: entry for name, entry in entries.items() if name in ids}
