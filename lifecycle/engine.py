"""The lifecycle's operations. Each one locks the workspace, moves on as far as it can, and reports.

A *run* is what the caller is driving: a Story, an Epic or a batch. Work is handed out with a
ticket that names the run and the exact state, so a result can count only once.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from agent_board.board.store.items import forget_approval, read_returns, send_back
from agent_board.board.system.git import worktree_of
from agent_board.board.system.paths import Paths
from agent_board.lifecycle.beads import Beads
from agent_board.lifecycle.posting import Driver, Poster
from agent_board.lifecycle.reports import Report, outline, refusal_of, report_on
from agent_board.lifecycle.rules.approval import plan_digest
from agent_board.lifecycle.rules.changes import Create, NewIssue
from agent_board.lifecycle.rules.holding import Holder
from agent_board.lifecycle.rules.issues import Issue
from agent_board.lifecycle.rules.ledger import BATCH_PREFIX, take_snapshot
from agent_board.lifecycle.rules.phases import GRAPHS, Graph
from agent_board.lifecycle.rules.plans import starting_labels
from agent_board.lifecycle.rules.positions import Position, RefusalError
from agent_board.lifecycle.rules.results import TEXT_LIMIT
from agent_board.lifecycle.rules.submissions import accept, refined_at_gate, stamp
from agent_board.lifecycle.rules.targeting.intents import Intent
from agent_board.lifecycle.rules.targeting.targets import (
    AllEpics,
    NewItem,
    item_named,
    objects_to,
    resolve,
    says_more,
)
from agent_board.lifecycle.rules.targeting.wording import without_skill_name
from agent_board.lifecycle.status import Status, status_of
from agent_board.lifecycle.workspace import LockedWorkspace

_TITLE_WIDTH = 80
_KEPT_BATCHES = 10


@dataclass(frozen=True)
class Gate:
    item: str
    phase: str
    key: str  # on the board
    digest: str
    request: str


class Engine:
    def __init__(self, paths: Paths, beads: Beads, driver: Driver | None = None) -> None:
        self.paths = paths
        self.beads = beads
        self.driver = driver

    def start(
        self,
        request: str,
        intent: Intent | None = None,
        item: str = "",
        title: str = "",
        reply: str = "",
        *,
        take_over: bool = False,
    ) -> Report:
        """Resolve a free-form request, creating its Story or Epic if need be, and advance it."""
        _check_text(request + title + reply)
        request = without_skill_name(request)
        self.beads.check_prerequisites()
        with self._open_workspace() as (workspace, poster):
            tracker, words = workspace.tracker, request.strip()
            batch = item if item in workspace.memory.batches else ""
            prefix = self.beads.location.prefix
            target = AllEpics() if batch else resolve(tracker, prefix, request, intent, item)
            if isinstance(target, NewItem):
                run = _create(workspace, target.graph, words, title).id
            elif isinstance(target, AllEpics):
                run = batch or _open_batch(workspace)
                if says_more(tracker, words, target):
                    workspace.not_used(words, "a batch only advances each Epic as it is")
            else:
                run = target.id
                _take_words(workspace, target, words)
            return self._continue(workspace, poster, run, reply=reply, take_over=take_over)

    def batch(self) -> Report:
        return self.start("all open Epics", "batch")

    def next(self, run: str = "", reply: str = "", *, take_over: bool = False) -> Report:
        """Go on with a run; with none named, with the only open item."""
        _check_text(reply)
        with self._open_workspace() as (workspace, poster):
            run = _find_run(workspace, run)
            return self._continue(workspace, poster, run, reply=reply, take_over=take_over)

    def submit(self, ticket: str, result: object) -> Report:
        """Persist a phase's result and go on. One that comes back "refused" changed nothing."""
        run, _, given = ticket.rpartition("@")
        if not run:
            raise RefusalError(
                f"{ticket!r} is no ticket.", "Give the ticket that came with the work."
            )
        with self._open_workspace() as (workspace, poster):
            run = _find_run(workspace, run)
            root = _root(workspace, run)
            if root and (refined := refined_at_gate(workspace.tracker, root, given, result)):
                # The person approved and then asked for a change: the later word counts.
                forget_approval(self.paths, workspace.key(refined.id))
            position = self._settle(workspace, root) if root else None
            if position and position.step and stamp(workspace.tracker, position) == given:
                try:
                    change, stopped = accept(workspace.tracker, position, result)
                except RefusalError as refusal:
                    return refusal_of(workspace.tracker, position, run, refusal)
                unwritten = workspace.persist(change) if change else None
                return self._continue(workspace, poster, run, unwritten or stopped)
            workspace.progress.append(
                "That ticket is used or out of date; its result was not stored."
            )
            return self._continue(workspace, poster, run)

    def send_back(self, item_id: str, reason: str = "", *, relayed: bool = False) -> Report:
        """Refine an item or, without a reason, withdraw its approval.

        A model may have `relayed` only the answer to an approval request.
        """
        _check_text(reason)
        with self._open_workspace() as (workspace, poster):
            item = item_named(workspace.tracker, item_id)
            if item.closed and not item.closed_early:
                raise RefusalError("It is closed.", "Describe the change as a new Story.", item)
            if relayed and not (reason and item.phase == item.graph.gate):
                raise _not_the_person(item)
            if not (reason or workspace.is_approved(item)):
                raise RefusalError("It has no approval to withdraw.", "See its status.", item)
            send_back(self.paths, workspace.key(item.id), reason)
            position = workspace.settle(item.id)
            poster.post(item.id, position, item.id, shown=False)
            report = Report(**outline(workspace.tracker, position), progress=workspace.progress)
            if position.state != "failed":
                report.state = "answered"
                report.message = "It is sent back." if reason else "It is no longer approved."
            if position.state == "work":
                report.next_action = continuing(item.id)
            return report

    def pass_over(self, batch: str, position: Position) -> Report:
        """Give a batch's current Epic its row in the ledger, change nothing else, and go on."""
        with self._open_workspace() as (workspace, poster):
            workspace.memory.batches[_find_run(workspace, batch)].record(
                workspace.tracker, position
            )
            workspace.save()
            return self._continue(workspace, poster, batch)

    def open_gate(self, item_id: str) -> Gate:
        """The approval request as it stands now, ready to be answered."""
        with self._open_workspace() as (workspace, poster):
            item = item_named(workspace.tracker, item_id)
            if item.closed or item.phase != item.graph.gate:
                raise RefusalError("It is not at its gate.", "See its status.", item)
            position = workspace.settle(item.id, take_answers=False)
            tracker, item = workspace.tracker, workspace.tracker[item.id]
            if position.state != "gate":
                raise RefusalError(position.message, position.next_action, item)
            poster.post(item.id, position, item.id)
            request, digest = workspace.request_for(item), plan_digest(tracker, item)
            return Gate(item.id, item.phase, workspace.key(item.id), digest, request)

    def status(self, item_id: str = "", *, acceptance: bool = False) -> list[Status]:
        """One item, or every open one. Changes nothing."""
        with self.beads.lock():
            workspace = LockedWorkspace(self.paths, self.beads)
            tracker = workspace.tracker
            items = [item_named(tracker, item_id)] if item_id else tracker.open_members(*GRAPHS)
            return [status_of(workspace, item, acceptance) for item in items]

    def _settle(
        self, workspace: LockedWorkspace, root: str, reply: str = "", *, take_over: bool = False
    ) -> Position:
        """Where the item rests for this caller, once their reply is taken."""
        driver = self.driver or Driver("")
        worktree = worktree_of(os.path.realpath(self.beads.folder))
        caller = Holder(agent=driver.agent, session=driver.session, worktree=worktree)
        position = workspace.settle(root)
        if held := workspace.hold(position, caller, take_over=take_over):
            if reply:
                workspace.not_used(reply, "the Task is someone else's")
            return held
        if not reply:
            return position
        return workspace.reply(position, reply) or self._settle(workspace, root)

    def _continue(
        self,
        workspace: LockedWorkspace,
        poster: Poster,
        run: str,
        stopped: Position | None = None,
        *,
        reply: str = "",
        take_over: bool = False,
    ) -> Report:
        """`stopped` is where a submission has already left the current item."""
        ledger, reply = workspace.memory.batches.get(run), reply.strip()
        while root := _root(workspace, run):
            position = stopped or self._settle(workspace, root, reply, take_over=take_over)
            stopped, reply, take_over = None, "", False
            if not ledger or position.state == "work":
                poster.post(root, position, run)
                return report_on(workspace, position, run)
            poster.post(root, position, root, shown=False)
            ledger.record(workspace.tracker, position)
            workspace.save()
        assert ledger
        if reply:
            workspace.not_used(reply, "the batch is over; reply to one of its Epics")
        return Report(
            state="finished",
            run=run,
            progress=workspace.progress,
            ledger=ledger.rows,
            message=f"Epics visited: {len(ledger.rows)}." if ledger.rows else "No Epic is open.",
            next_action="Continue any of them by its ID." if ledger.rows else "None.",
        )

    @contextmanager
    def _open_workspace(self) -> Iterator[tuple[LockedWorkspace, Poster]]:
        with self.beads.lock():
            workspace = LockedWorkspace(self.paths, self.beads)
            workspace.recover()
            poster = Poster(workspace, self.driver)
            try:
                yield workspace, poster
            finally:
                poster.sweep()
                workspace.forget_closed()


def continuing(item_id: str) -> str:
    """The next action after the person's answer."""
    return f"Continue {item_id}: tell its agent to go on, or run it through Callee."


def _root(workspace: LockedWorkspace, run: str) -> str | None:
    """The Story or Epic that a run is on now; none when a batch is through."""
    ledger = workspace.memory.batches.get(run)
    return ledger.current if ledger else run


def _find_run(workspace: LockedWorkspace, run: str) -> str:
    if run in workspace.memory.batches:
        return run
    target = resolve(workspace.tracker, "", "", "resume", run)
    assert isinstance(target, Issue)
    return target.id


def _open_batch(workspace: LockedWorkspace) -> str:
    run = BATCH_PREFIX + secrets.token_hex(3)
    batches = [*workspace.memory.batches.items(), (run, take_snapshot(workspace.tracker))]
    workspace.memory.batches = dict(batches[-_KEPT_BATCHES:])
    workspace.save()
    return run


def _create(workspace: LockedWorkspace, graph: Graph, request: str, title: str) -> Issue:
    line = " ".join((title.strip() or request.splitlines()[0]).split())
    new = NewIssue(
        key="item",
        type=graph.kind,
        title=line if len(line) <= _TITLE_WIDTH else f"{line[: _TITLE_WIDTH - 1]}…",
        description=request,
        labels=starting_labels(graph.kind),
    )
    create = Create(plan=secrets.token_hex(6), issues=[new])
    workspace.write(create)
    [item] = create.made(workspace.tracker)
    workspace.progress.append(f"{item.name}: created.")
    return item


def _take_words(workspace: LockedWorkspace, item: Issue, words: str) -> None:
    """Deal with what a request says besides naming its item."""
    if not says_more(workspace.tracker, words, item):
        return
    if objects_to(workspace.tracker, words, item):
        if read_returns(workspace.paths, workspace.key(item.id)):
            return  # A hook has recorded these words already.
        if workspace.is_approved(item):
            raise _not_the_person(item)
    workspace.add_words(item, words)


def _not_the_person(item: Issue) -> RefusalError:
    return RefusalError(
        "Only the person can send it back, and not through an agent. Nothing has changed.",
        f"They use the board, or send `refine {item.id} WHAT` or `withdraw {item.id}`: as a whole "
        "prompt, or after `agent-board lifecycle` at their own terminal.",
        item,
    )


def _check_text(text: str) -> None:
    if len(text) > TEXT_LIMIT:
        raise RefusalError(
            f"The text is over {TEXT_LIMIT:,} characters.", "Put it in a file, and name the file."
        )
    if "\0" in text or text != text.encode(errors="replace").decode():
        raise RefusalError("The text holds a NUL, or is not UTF-8.", "Give it as plain text.")
