"""Putting items on the board, so that neither the board nor a hook has to run `bd`."""

import time
from dataclasses import dataclass
from typing import Literal

from agent_board.board.core.shapes import Item
from agent_board.board.model.board import DONE_SHELF
from agent_board.board.store.items import (
    forget_returns,
    post_item,
    read_items,
    remove_answer,
    remove_item,
)
from agent_board.board.system.paths import Paths
from agent_board.lifecycle.reports import Report, outline, steps_of
from agent_board.lifecycle.rules.approval import plan_digest, question_digest
from agent_board.lifecycle.rules.course import failure_digest, failure_of
from agent_board.lifecycle.rules.issues import Issue
from agent_board.lifecycle.rules.phases import EPIC, GRAPHS, phase_prompt
from agent_board.lifecycle.rules.positions import Position, RunState, at
from agent_board.lifecycle.workspace import LockedWorkspace

_SHOWN_AS: dict[RunState, Literal["active", "gate", "input", "failed", "closed"]] = {
    "work": "active",
    "gate": "gate",
    "input": "input",
    "blocked": "failed",
    "failed": "failed",
    "closed": "closed",
}


@dataclass(frozen=True)
class Driver:
    """Who moves items on, and so whose row they share and whose prompt may approve them."""

    agent: str
    session: str = ""
    through_callee: bool = False


class Poster:
    def __init__(self, workspace: LockedWorkspace, driver: Driver | None) -> None:
        """Without a driver, each item keeps the one that it has."""
        self._workspace = workspace
        self._driver = driver
        items = read_items(workspace.paths)[0]
        self._posted = {
            item["id"]: item for item in items if item["database"] == workspace.database
        }

    def post(self, root: str, position: Position, run: str, *, shown: bool = True) -> None:
        """Post where `root` rests. In Delivery, that is at one of its Stories."""
        before = self._posted.get(position.item)
        # A held item stays on its holder's row, unless that would bring an answered card back.
        if position.held and not (before and before["answered"]):
            return
        self._pause_others(run, (root, position.item))
        issues = self._workspace.tracker.issues
        if position.item not in ("", root) and root in issues:
            delivering = f"It is delivering Story {position.item}."
            epic = at(issues[root], "work", delivering, "", step=EPIC.build)
            self._post(epic, run, shown, paused=position.state != "work")
        if position.item in issues and position.state != "closed":
            self._post(position, run, shown)

    def sweep(self) -> None:
        """Follow what closed, reopened or vanished, by the engine's hand or anyone's."""
        workspace, now = self._workspace, time.time()
        for posted in self._posted.values():
            item = workspace.tracker.issues.get(posted["id"])
            was_closed = posted["state"] == "closed"
            old = now - posted["updated"] > DONE_SHELF
            if (
                not item
                or item.issue_type not in GRAPHS
                or (was_closed and (old or not item.closed))
            ):
                remove_item(workspace.paths, posted["key"])
                if not item:
                    forget_returns(workspace.paths, posted["key"])
            elif item.closed and not was_closed:
                self._close(posted, item, now)
            else:
                followed = posted.copy()
                followed["steps"] = steps_of(workspace.tracker, item)
                followed["unfinished"] = item.closed and not item.finished
                if followed != posted:
                    post_item(workspace.paths, followed)

    def _pause_others(self, run: str, current: tuple[str, str]) -> None:
        """An Epic that turns from a Story, as when it is sent back, no longer works on it."""
        for posted in self._posted.values():
            if posted["id"] not in current and (posted["run"], posted["state"]) == (run, "active"):
                posted["state"] = "paused"
                post_item(self._workspace.paths, posted)

    def _close(self, posted: Item, item: Issue, now: float) -> None:
        steps = steps_of(self._workspace.tracker, item)
        posted.update({"note": "", "request": "", "digest": "", "brief": "", "updated": now})
        posted.update({"approved": False, "takesGuidance": False, "unfinished": not item.finished})
        post_item(self._workspace.paths, {**posted, "state": "closed", "steps": steps})
        remove_answer(self._workspace.paths, posted["key"])
        if not item.closed_early:  # Otherwise it is reopened, and a withdrawal must still hold.
            forget_returns(self._workspace.paths, posted["key"])

    def _post(self, position: Position, run: str, shown: bool, *, paused: bool = False) -> None:
        workspace, tracker = self._workspace, self._workspace.tracker
        item, state = tracker[position.item], position.state
        if item.issue_type not in GRAPHS:
            return
        report = Report(**outline(tracker, position))
        takes_guidance = state == "failed" and position.message == failure_of(tracker, item)
        if takes_guidance:
            digest = failure_digest(tracker, item)
        else:
            digest = question_digest(item) if state == "input" else plan_digest(tracker, item)
        driver = self._driver or Driver("")
        posted: Item = {
            "key": workspace.key(item.id),
            "id": item.id,
            "title": report.title,
            "workspace": workspace.beads.folder,
            "database": workspace.database,
            "run": run,
            "state": "paused" if paused else _SHOWN_AS[state],
            "steps": steps_of(tracker, item),
            "note": "" if position.step else report.message,
            "request": workspace.request_for(item) if state == "gate" else "",
            "digest": digest,
            "shown": shown and state == "gate",
            "brief": _brief(report, position.step, run, driver),
            "agent": driver.agent,
            "session": driver.session,
            "updated": time.time(),
            "approved": item.id in workspace.memory.approvals,
            "takesGuidance": takes_guidance,
            "unfinished": False,
            "answered": False,
            "returns": [],
        }
        before = self._posted.get(item.id)
        if before and not self._driver:
            posted["shown"] = before["shown"] and before["request"] == posted["request"]
            posted["agent"], posted["session"] = before["agent"], before["session"]
            posted["workspace"], posted["run"] = before["workspace"], before["run"]
        if posted["state"] == "active" and not posted["agent"]:
            posted["state"] = "paused"  # asked for at a terminal, with nobody known to do it
        post_item(workspace.paths, posted)
        self._posted[item.id] = posted


def pause_run(paths: Paths, database: str, run: str) -> None:
    """For a runner that is cut short: its items are no longer being worked on."""
    for item in read_items(paths)[0]:
        if (item["database"], item["run"], item["state"]) == (database, run, "active"):
            post_item(paths, {**item, "state": "paused"})


def _brief(report: Report, step: str, run: str, driver: Driver) -> str:
    how = f"`agent-board lifecycle run --item {run}`"
    if driver.through_callee:
        step = ""
    else:
        how = f"the `lifecycle_next` tool, item `{run}`; or, if Callee is to run it, with {how}"
    state = " ".join(report.headline().split())[:500]
    return f"{state} Continue with {how}.\n\n{phase_prompt(step) if step else ''}".strip()
