"""Applying one event to the files."""

from __future__ import annotations

import os
import time

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import session_name
from agent_board.board.store.records import NewerRecordError
from agent_board.board.store.sidecars import Sidecar, left_sidecars, new_session, read_sessions
from agent_board.board.system import files
from agent_board.hooks.recording.reducer import reduce

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.core.shapes import Session
    from agent_board.board.system.paths import Paths
    from agent_board.hooks.recording.event import Event

    CatchUp = Callable[[Session], Session]

_SESSION_TIMEOUT = 10.0


def record(
    paths: Paths,
    agent: str,
    event: Event,
    clock: Callable[[], float] = time.time,
    catch_up: CatchUp | None = None,
) -> Session:
    """Returns the session afterwards. `catch_up` first applies what hooks have missed."""
    if not agent.replace("-", "").replace("_", "").replace(".", "").isalnum():
        raise BoardError("an agent's name is one word of letters, digits, dots and dashes")
    sidecar = Sidecar(paths, session_name(agent, event["session"]))
    if event["kind"] == "ask":
        event.setdefault("id", os.urandom(8).hex())
    if not sidecar.exists() and _is_ignored(paths, sidecar.name, event.get("cwd", "")):
        return new_session(agent, event["session"], clock())
    with sidecar.lock(_SESSION_TIMEOUT):
        now = clock()
        before = _load(paths, sidecar, now)
        session = sidecar.stored() or new_session(agent, event["session"], now)
        if _is_late_start(session, event):
            return session
        if catch_up and before and _may_be_behind(session, event):
            session = catch_up(session)
        if not _is_guest(session, event):
            _note_origin(session, event)
        elif event["kind"] in ("start", "end"):
            return session
        reduce(session, event, now, os.path.expanduser("~"))
        if sidecar.is_left:
            sidecar.save(session)  # A writer outside the sandbox does the rest.
            return session
        _keep_requests(paths, before, session, event)
        if event.get("unrecorded") and event["text"] != session["message"]:
            from agent_board.board.core.cleaning import redact

            sidecar.keep_message(redact(event["text"], os.path.expanduser("~")))
        published = _save(paths, sidecar, before, session)
    if event.get("supersedes") and session["process"]:
        _end_predecessors(paths, session, catch_up)
    if event["kind"] != "tool" and files.list_folder(paths.unpublished, ""):
        from agent_board.board.editing.publishing import publish_leftovers

        publish_leftovers(paths)
    if event["kind"] != "tool" and left_sidecars(paths):
        from agent_board.board.editing.collecting import collect_left_sidecars

        collect_left_sidecars(paths)
    if published:
        from agent_board.board.editing.tidy_schedule import tidy_if_due

        tidy_if_due(paths, now)
    return session


def _is_ignored(paths: Paths, name: str, folder: str) -> bool:
    from agent_board.board.store.ignoring import check_and_remember

    return check_and_remember(paths, name, folder)


def _end_predecessors(paths: Paths, session: Session, catch_up: CatchUp | None) -> None:
    from agent_board.board.system.processes import is_alive

    own = session["process"]
    for other in read_sessions(paths)[0]:
        theirs = other["process"]
        is_same = own and theirs and theirs["pid"] == own["pid"] and is_alive(theirs)
        if is_same and other["id"] != session["id"]:
            end: Event = {"kind": "end", "session": other["id"], "deliberate": True}
            record(paths, other["agent"], end, catch_up=catch_up)


def _load(paths: Paths, sidecar: Sidecar, now: float) -> Session | None:
    try:
        return sidecar.load()
    except NewerRecordError:
        raise
    except BoardError as error:
        from agent_board.board.store.hook_log import record_failure

        sidecar.set_aside()
        record_failure(paths, f"{error}; it was set aside", now)
        return None


def _may_be_behind(session: Session, event: Event) -> bool:
    """A queued prompt's turn begins with no hook, and some turns end with none."""
    if event["kind"] == ("prompt" if session["turn"] == "running" else "turn_end"):
        return True
    return event["kind"] in ("start", "end", "stop_asked")


def _is_late_start(session: Session, event: Event) -> bool:
    """Copilot runs its first prompt's hook beside the hook for its start."""
    process = session["process"]
    if event["kind"] != "start" or session["turn"] != "running" or session["endedAt"]:
        return False
    from agent_board.board.system.processes import is_alive

    return bool(process and process["pid"] == event.get("pid") and is_alive(process))


def _is_guest(session: Session, event: Event) -> bool:
    """A headless run can resume a session that is still open in a terminal, which outlives it."""
    process = session["process"]
    if not process or not event.get("headless") or event.get("pid") in (None, process["pid"]):
        return False
    from agent_board.board.system.processes import is_alive

    return session["attended"] and not session["endedAt"] and bool(is_alive(process))


def _note_origin(session: Session, event: Event) -> None:
    """Note where and how the session runs."""
    kind, process = event["kind"], session["process"]
    if "pid" in event and (kind == "start" or event["pid"] != (process["pid"] if process else 0)):
        from agent_board.board.system.processes import describe, this_machine

        session["process"] = describe(event["pid"]) if event["pid"] else None
        session["host"] = this_machine()
    if "server" in event and (kind == "start" or event["server"] != _server_pid(session)):
        from agent_board.board.system.processes import describe

        session["server"] = describe(event["server"])
    elif event.get("pid"):
        session.pop("server", None)
    if event.get("locked"):
        session["locked"] = True
    elif "locked" in event:
        session.pop("locked", None)
    if event.get("adopted"):
        session["adopted"] = True
    elif "transcript" in event:  # Only hooks name one.
        session.pop("adopted", None)
    session["headless"] = event.get("headless", session["headless"])
    session["attended"] = event.get("attended", session["attended"])
    if not event.get("owner"):
        session["transcript"] = event.get("transcript") or session["transcript"]
        if "window" in event:
            session["window"] = event["window"]
    # A shell's `cd` moves an agent's cwd, but the session stays in its project.
    moved = event.get("cwd") and (kind == "start" or not session["cwd"])
    if moved or (session["cwd"] and kind in ("prompt", "turn_end")):
        from agent_board.board.core.cleaning import clean
        from agent_board.board.system.git import repository_of

        project, session["branch"] = map(
            clean, repository_of(event["cwd"] if moved else session["cwd"])
        )
        if moved:
            session["cwd"], session["project"] = event["cwd"], project


def _server_pid(session: Session) -> int:
    return session["server"]["pid"] if "server" in session else 0


def _keep_requests(paths: Paths, before: Session | None, session: Session, event: Event) -> None:
    was_open = {request["id"] for request in before["requests"]} if before else set()
    is_open = {request["id"] for request in session["requests"]}
    if was_open == is_open:
        return
    from agent_board.board.store.requests import forget_requests, store_options, store_request

    forget_requests(paths, was_open - is_open)
    if event.get("id") not in is_open:
        return
    if "detail" in event:
        store_request(paths, event["id"], event.get("cwd") or session["cwd"], event["detail"])
    store_options(paths, event["id"], event.get("offered", {}), event.get("described"))


def _save(paths: Paths, sidecar: Sidecar, before: Session | None, session: Session) -> bool:
    """Whether the progress file was written."""
    if not session["tasks"] and session["endedAt"]:
        sidecar.remove()
    elif session["tasks"] and (not before or _rendered(before) != _rendered(session)):
        from agent_board.board.editing.publishing import save_and_publish

        return save_and_publish(paths, sidecar, session)
    else:
        sidecar.save(session)
    return False


def _rendered(session: Session) -> tuple[object, ...]:
    return session["tasks"], session["project"], session["endedAt"]
