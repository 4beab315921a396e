"""One stay in a workspace, under its lock: read, decide, persist, read again."""

from functools import cache

from agent_board.board.store.items import read_answer, remove_answer
from agent_board.board.system.paths import Paths
from agent_board.lifecycle.beads import Beads, BeadsError
from agent_board.lifecycle.memory import load_memory, save_memory
from agent_board.lifecycle.rules.advance import answer_question, decide
from agent_board.lifecycle.rules.approval import extended_digest, fingerprint
from agent_board.lifecycle.rules.changes import Change, Write
from agent_board.lifecycle.rules.positions import Position, RefusalError, at
from agent_board.lifecycle.rules.selection import Deliver, grant_more_rounds
from agent_board.lifecycle.rules.targets import item_named


class LockedWorkspace:
    def __init__(self, paths: Paths, beads: Beads) -> None:
        self.paths = paths
        self.beads = beads
        self.database = beads.location.path
        self.memory = load_memory(paths, self.database)
        self.progress: list[str] = []
        self._read()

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

    def persist(self, change: Change | Position) -> Position | None:
        """Gives a position only if the item can go no further."""
        return change if isinstance(change, Position) else self._try(change)

    def reply(self, position: Position, text: str) -> Position | None:
        """Pass on what the person said about a question, or about a Task that keeps failing."""
        if position.state == "input":
            return self._try(answer_question(self.tracker[position.item], text))
        if position.state == "failed" and position.task:
            story, task = self.tracker[position.item], self.tracker[position.task]
            return self._try(grant_more_rounds(task, story, text))
        self.progress.append("The reply was not used: no question is open, and it cannot approve.")
        return None

    def look(self, item_id: str, take_answers: bool = True) -> Change | Deliver | Position:
        """What would happen next, without doing it."""
        item = item_named(self.tracker, item_id)
        answer = read_answer(self.paths, self.key(item.id)) if take_answers else None
        approved = self.memory.approvals.get(item.id, "")
        return decide(self.tracker, item, approved, answer, self._ready)

    def recover(self) -> None:
        """Complete transitions that an earlier call began, where Beads still matches them."""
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
        remembered = self.memory.approvals.keys() | self.memory.requests.keys()
        issues = self.tracker.issues
        ended = [each for each in remembered if each not in issues or issues[each].closed]
        for item_id in ended:
            self.memory.approvals.pop(item_id, None)
            self.memory.requests.pop(item_id, None)
        if ended:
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

    def _try(self, change: Change) -> Position | None:
        try:
            self._commit(change)
        except BeadsError as error:
            return self._beads_failed(change.item, error)
        return None

    def _commit(self, change: Change) -> None:
        # Only a relabelling takes several transactions. A claim is never replayed, since the
        # approval that allowed it may have lapsed by then.
        if change.relabellings:
            self.memory.pending[change.item] = change
            self._set_approval(change.item, change.approval)
            self.save()
        self._complete(change, resumed=False)

    def _complete(self, change: Change, *, resumed: bool) -> None:
        if not resumed:
            self.write(*change.writes)
        elif not change.relabellings[-1].relabelled(self.tracker):
            self.write(*(write for write in change.writes if not write.landed(self.tracker)))
        remove_answer(self.paths, self.key(change.item))  # it counts once, and only where given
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
