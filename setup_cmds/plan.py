"""Working out every change that a setup or a removal makes, before any is made."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.core.shapes import Session
from agent_board.board.store.installs import count_hooks, cut_off, removal_file
from agent_board.board.store.records import record_bytes
from agent_board.board.store.sidecars import read_sessions
from agent_board.board.system.paths import Paths
from agent_board.setup_cmds import prism_names
from agent_board.setup_cmds.agents.callee import Callee
from agent_board.setup_cmds.editing.draft import Draft, FileChange, Problem
from agent_board.setup_cmds.editing.install_record import Install, InstallRecord
from agent_board.setup_cmds.parts.launcher import has_our_entries, launcher_values, render_launcher
from agent_board.setup_cmds.parts.pieces import Piece
from agent_board.setup_cmds.planner import Planner, planners, recorded_planners


@dataclass(frozen=True)
class AgentResult:
    planner: Planner
    changed: list[Path]
    problems: list[Problem]
    notes: list[str]


@dataclass(frozen=True)
class Plan:
    outcomes: list[AgentResult]
    changes: list[FileChange]
    # Folders that setup once created; each goes if it is empty.
    spare_folders: list[Path]
    files: list[Path]


def choose(names: Sequence[str], paths: Paths, *, recorded: bool) -> list[Planner]:
    """The named agents; else those found here and, if `recorded`, every one ever set up."""
    known = planners()
    for name in names:
        if name not in known:
            raise BoardError(f"unknown agent {name!r}; setup knows {', '.join(known)}")
    if names:
        return [known[name].here(paths) for name in dict.fromkeys(names)]
    record = Draft(paths).record
    found = [planner for kind in known.values() if (planner := kind(paths, os.environ)).is_found()]
    if not recorded:
        return found
    new = [planner for planner in found if not find_install(record, planner)]
    return [*recorded_planners(record, paths), *new]


def obsolete(record: InstallRecord, paths: Paths) -> list[Planner]:
    return [planner for planner in recorded_planners(record, paths) if planner.why_obsolete()]


def find_install(record: InstallRecord, planner: Planner) -> Install | None:
    key = planner.name, os.path.realpath(planner.folder)
    return next((each for each in record.installs if (each.agent, each.folder) == key), None)


def plan_setup(chosen: Sequence[Planner], paths: Paths, settings: dict[str, str]) -> Plan:
    """`settings` go into our own config.toml."""
    draft = Draft(paths)
    if any(planner.is_agent for planner in chosen):
        draft.write(paths.launcher, render_launcher(launcher_values(paths)), executable=True)
    with draft.toml(paths.settings) as document:
        document.update((), settings)
    outcomes = _remove_obsolete(draft, paths)
    # Tools first: whether Callee is set up decides what the agents get.
    results = {each: install(draft, each) for each in sorted(chosen, key=lambda p: p.is_agent)}
    outcomes += [results[planner] for planner in chosen]
    _follow_callee(draft, paths, outcomes)
    _note_cut_off(draft, paths, connected=chosen)
    spare_folders = _close_record(draft, paths)
    # The record goes first, so that a setup cut short can still be removed.
    record = Path(paths.install_record).resolve()
    changes = sorted(draft.changes(), key=lambda change: change.path != record)
    return Plan(outcomes, changes, spare_folders, draft.files())


def plan_removal(chosen: Sequence[Planner], paths: Paths) -> Plan:
    draft = Draft(paths)
    outcomes = [_remove(draft, planner) for planner in chosen]
    outcomes += _remove_obsolete(draft, paths)
    _follow_callee(draft, paths, outcomes)
    others_need_it = any(each.uses_launcher for each in draft.record.installs)
    if not others_need_it and any(planner.is_agent for planner in chosen):
        draft.write(paths.launcher, None, executable=True)
    _note_cut_off(draft, paths, removed=[each.planner for each in outcomes if each.changed])
    spare_folders = _close_record(draft, paths)
    return Plan(outcomes, draft.changes(), spare_folders, draft.files())


def install(draft: Draft, planner: Planner) -> AgentResult:
    earlier = _begin(draft, planner)
    planner.version = planner.find_version() or (earlier.version if earlier else None)
    for piece in [*prism_names.wanted(draft, planner), *planner.pieces()]:
        piece.install(draft)
    draft.problems += planner.problems(draft)
    current = Install(
        agent=planner.name,
        folder=os.path.realpath(planner.folder),
        env=planner.env,
        uses_launcher=planner.is_agent,
        version=planner.version,
        files=sorted(draft.used),
        hooks=_hook_counts(draft, planner),
    )
    former = set(earlier.files if earlier else ())
    _disown(draft, former - draft.used)
    draft.record.installs.append(current)
    draft.record.installs.sort(key=lambda each: (each.agent, each.folder))
    return _outcome(draft, planner, former | draft.used)


def _remove(draft: Draft, planner: Planner) -> AgentResult:
    earlier = _begin(draft, planner)
    if earlier:
        # Naming the default folder in a variable can move an agent's other files.
        planner.env = earlier.env
    for piece in [*planner.prism_names(), *planner.pieces()]:
        if draft.is_shared(piece.path):
            draft.notes.append(f"Left our entries in {piece.path}, which another setup shares.")
        elif earlier:
            piece.remove(draft)
        else:
            _remove_unrecorded(draft, piece)
    files = draft.used.union(earlier.files if earlier else ())
    _disown(draft, files)
    return _outcome(draft, planner, files)


def _remove_obsolete(draft: Draft, paths: Paths) -> list[AgentResult]:
    outcomes = [_remove(draft, planner) for planner in obsolete(draft.record, paths)]
    for outcome in outcomes:
        outcome.notes.insert(0, outcome.planner.why_obsolete())
    return outcomes


def _follow_callee(draft: Draft, paths: Paths, outcomes: list[AgentResult]) -> None:
    """After a change to Callee, bring each connected agent's `prism-callee` names into line."""
    callee = [each for each in outcomes if isinstance(each.planner, Callee)]
    if not callee:
        return
    draft.notes = callee[-1].notes
    draft.notes += prism_names.explanation(draft, paths)
    for planner in recorded_planners(draft.record, paths):
        recorded = find_install(draft.record, planner)
        if recorded and planner.is_agent:
            names, draft.used = prism_names.files_of(planner), set()
            for piece in prism_names.wanted(draft, planner):
                piece.install(draft)
            unwanted = names.intersection(recorded.files) - draft.used
            recorded.files = sorted(set(recorded.files) - unwanted | draft.used)
            _disown(draft, unwanted)


def _remove_unrecorded(draft: Draft, piece: Piece) -> None:
    """An agent that was never set up may have any config, unless that has entries of ours."""
    try:
        piece.remove(draft)
    except BoardError:
        if any(has_our_entries(draft.read(path) or b"") for path in draft.used):
            raise


def _hook_counts(draft: Draft, planner: Planner) -> dict[str, int]:
    names = {os.path.realpath(piece.path): str(piece.path) for piece in planner.pieces()}
    counts = {path: count_hooks(draft.read(path) or b"") for path in sorted(draft.used)}
    return {names.get(path, path): count for path, count in counts.items() if count}


def _note_cut_off(
    draft: Draft, paths: Paths, connected: Sequence[Planner] = (), removed: Sequence[Planner] = ()
) -> None:
    """Tell the board which of its sessions no hook will report on any more."""
    try:
        sessions = read_sessions(paths)[0]
    except OSError:
        return  # Nobody can read that board, and it must not stand in the way of a removal.

    def is_among(planners: Sequence[Planner], session: Session) -> bool:
        transcript = Path(os.path.realpath(session["transcript"]))
        # Of an agent's several config folders, a session belongs to the one with its transcript.
        return any(
            planner.name == session["agent"]
            and not any(
                other.agent == planner.name and transcript.is_relative_to(other.folder)
                for other in draft.record.installs
                if other != find_install(draft.record, planner)
            )
            for planner in planners
        )

    silent = [each for each in cut_off(paths, sessions) if not is_among(connected, each)]
    silent += [each for each in sessions if each["tasks"] and is_among(removed, each)]
    last_heard = {name_of(each): each["updated"] for each in silent}
    draft.write(
        removal_file(paths), record_bytes("removal", {"sessions": last_heard}) if silent else None
    )


def _begin(draft: Draft, planner: Planner) -> Install | None:
    """Take this install out of the record, which leaves there the others that may share files."""
    draft.used, draft.problems, draft.notes = set(), [], []
    if earlier := find_install(draft.record, planner):
        draft.record.installs.remove(earlier)
    return earlier


def _disown(draft: Draft, files: set[str]) -> None:
    for path in sorted(files):
        note = draft.record.files.get(path)
        if note and note.digests and not draft.is_shared(path):
            draft.disown(Path(path))


def _outcome(draft: Draft, planner: Planner, files: set[str]) -> AgentResult:
    changed = [change.path for change in draft.changes() if str(change.path) in files]
    return AgentResult(planner, changed, draft.problems, draft.notes)


def _close_record(draft: Draft, paths: Paths) -> list[Path]:
    """Write the record, without what no install needs. Returns the folders that it forgot."""
    record = draft.record
    used = {path for each in record.installs for path in each.files}
    record.files = {path: note for path, note in sorted(record.files.items()) if path in used}
    needed = {
        folder for path in used if draft.read(path) is not None for folder in Path(path).parents
    }
    created = {*map(Path, record.created_folders), *(each for each in needed if not each.exists())}
    record.created_folders = sorted(map(str, created & needed))
    draft.write(paths.install_record, record.dump())
    return sorted(created - needed, reverse=True)
