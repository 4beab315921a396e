"""The lifecycle's operations. Each one locks the workspace, moves on as far as it can, and reports.

A *run* is what the caller is driving: a Story, an Epic or a batch. Work is handed out with a
ticket that names the run and the exact state, so a result can count only once.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from agent_board.board.system.paths import Paths
from agent_board.lifecycle.beads import Beads
from agent_board.lifecycle.posting import Driver, Poster
from agent_board.lifecycle.reports import Report, Status, outline, refusal_of, report_on, steps_of
from agent_board.lifecycle.rules.approval import approval_request, plan_digest
from agent_board.lifecycle.rules.changes import Change, Create, NewIssue
from agent_board.lifecycle.rules.intents import Intent
from agent_board.lifecycle.rules.issues import Issue
from agent_board.lifecycle.rules.ledger import BATCH_PREFIX, take_snapshot
from agent_board.lifecycle.rules.phases import GRAPHS, Graph
from agent_board.lifecycle.rules.plans import starting_labels
from agent_board.lifecycle.rules.positions import Position, RefusalError, at
from agent_board.lifecycle.rules.results import TEXT_LIMIT
from agent_board.lifecycle.rules.selection import Deliver
from agent_board.lifecycle.rules.submissions import accept, stamp
from agent_board.lifecycle.rules.targets import (
    AllEpics,
    NewItem,
    is_bare_resume,
    item_named,
    resolve,
    without_skill_name,
)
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
    ) -> Report:
        """Resolve a free-form request, creating its Story or Epic if need be, and advance it."""
        _check_text(request + title + reply)
        request = without_skill_name(request)
        self.beads.check_prerequisites()
        with self._open_workspace() as (workspace, poster):
            if item in workspace.memory.batches:
                return _continue(workspace, poster, item)
            target = resolve(workspace.tracker, self.beads.location.prefix, request, intent, item)
            if isinstance(target, AllEpics):
                return _continue(workspace, poster, _open_batch(workspace))
            if isinstance(target, NewItem):
                target = _create(workspace, target.graph, request.strip(), title)
            if intent != "resume" and not is_bare_resume(request.replace(target.id, "")):
                workspace.memory.requests[target.id] = request.strip()
                workspace.save()
            return _continue(workspace, poster, target.id, _reply(workspace, target.id, reply))

    def batch(self) -> Report:
        return self.start("all open Epics", "batch")

    def next(self, run: str = "", reply: str = "") -> Report:
        """Go on with a run; with none named, with the only open item."""
        _check_text(reply)
        with self._open_workspace() as (workspace, poster):
            run = _find_run(workspace, run)
            return _continue(workspace, poster, run, _reply(workspace, run, reply))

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
            position = workspace.settle(root) if root else None
            if position and position.step and stamp(workspace.tracker, position) == given:
                try:
                    change = accept(workspace.tracker, position, result)
                except RefusalError as refusal:
                    return refusal_of(workspace.tracker, position, run, refusal)
                return _continue(workspace, poster, run, workspace.persist(change))
            workspace.progress.append(
                "That ticket is used or out of date; its result was not stored."
            )
            return _continue(workspace, poster, run)

    def pass_over(self, batch: str, position: Position) -> Report:
        """Give a batch's current Epic its row in the ledger, change nothing else, and go on."""
        with self._open_workspace() as (workspace, poster):
            workspace.memory.batches[_find_run(workspace, batch)].record(
                workspace.tracker, position
            )
            workspace.save()
            return _continue(workspace, poster, batch)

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
            request, digest = approval_request(tracker, item), plan_digest(tracker, item)
            return Gate(item.id, item.phase, workspace.key(item.id), digest, request)

    def status(self, item_id: str = "", *, acceptance: bool = False) -> list[Status]:
        """One item, or every open one. Changes nothing."""
        with self.beads.lock():
            workspace = LockedWorkspace(self.paths, self.beads)
            tracker = workspace.tracker
            items = [item_named(tracker, item_id)] if item_id else tracker.open_members(*GRAPHS)
            return [
                Status(
                    **outline(tracker, _position_of(workspace, item)),
                    steps=[(step["status"], step["text"]) for step in steps_of(tracker, item)],
                    acceptance=item.acceptance_criteria if acceptance else "",
                )
                for item in items
            ]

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


def _continue(
    workspace: LockedWorkspace, poster: Poster, run: str, stopped: Position | None = None
) -> Report:
    """`stopped` is where a submission or a reply has already left the current item."""
    ledger = workspace.memory.batches.get(run)
    while root := _root(workspace, run):
        position, stopped = stopped or workspace.settle(root), None
        if not ledger or position.state == "work":
            poster.post(root, position, run)
            request = workspace.memory.requests.get(position.item, "")
            return report_on(workspace.tracker, position, run, request, workspace.progress)
        poster.post(root, position, root, shown=False)
        ledger.record(workspace.tracker, position)
        workspace.save()
    assert ledger
    return Report(
        state="finished",
        run=run,
        progress=workspace.progress,
        ledger=ledger.rows,
        message=f"Epics visited: {len(ledger.rows)}." if ledger.rows else "No Epic is open.",
        next_action="Continue any of them by its ID." if ledger.rows else "None.",
    )


def _reply(workspace: LockedWorkspace, run: str, text: str) -> Position | None:
    root = _root(workspace, run)
    return workspace.reply(workspace.settle(root), text.strip()) if root and text.strip() else None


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


def _position_of(workspace: LockedWorkspace, item: Issue) -> Position:
    go_on = f"Continue {item.id}."
    if item.id in workspace.memory.pending:
        return at(item, "work", "A transition was interrupted, and will be completed.", go_on)
    try:
        upcoming = workspace.look(item.id)
    except RefusalError as refusal:
        return refusal.position
    if isinstance(upcoming, Change):
        return at(item, "work", "It can move on.", go_on)
    if isinstance(upcoming, Deliver):
        return at(item, "work", f"It is delivering Story {upcoming.story}.", go_on)
    return at(item, "work", upcoming.message, go_on) if upcoming.state == "work" else upcoming


def _check_text(text: str) -> None:
    if len(text) > TEXT_LIMIT:
        raise RefusalError(
            f"The text is over {TEXT_LIMIT:,} characters.", "Put it in a file, and name the file."
        )
    if "\0" in text or text != text.encode(errors="replace").decode():
        raise RefusalError("The text holds a NUL, or is not UTF-8.", "Give it as plain text.")
