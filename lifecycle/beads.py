"""The one place that runs `bd`. It never initialises, syncs or pushes."""

import json
import os
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from agent_board.board.core.errors import BoardError
from agent_board.board.system import programs
from agent_board.board.system.locks import Lock
from agent_board.board.system.programs import release_of
from agent_board.lifecycle.rules.changes import Close, Create, Edit, Link, Write
from agent_board.lifecycle.rules.issues import DUE, Issue, Tracker, note_key
from agent_board.lifecycle.rules.positions import RefusalError

# The first with the `story` type, `create --graph`, and no closing of an Epic with its last Story.
OLDEST = (1, 0, 3)
CALL_SECONDS = 120
LOCK_SECONDS = 300
_SETTINGS = {
    "BD_DISABLE_METRICS": "1",
    "BD_JSON_ENVELOPE": "0",
    "BD_DIRECTORY_LABELS": "{}",  # In a mapped folder, lists would silently be narrowed to a label.
}
_FILE_FLAGS = {"description": "--body-file", "design": "--design-file"}
_TEXT_FLAGS = {
    "acceptance_criteria": "--acceptance",
    "status": "--status",
    "assignee": "--assignee",
}
_T = TypeVar("_T")


class BeadsError(BoardError):
    """A `bd` call failed, or did not do what it said."""


class Location(BaseModel):
    path: str
    prefix: str = ""


class _Version(BaseModel):
    version: str


class Beads:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    @cached_property
    def location(self) -> Location:
        try:
            found = self._read(Location, "where")
        except BeadsError as error:
            raise RefusalError(
                f"Beads has no workspace in {self.folder} ({error}).",
                "The person runs `bd init` there; note that it makes a git commit.",
            ) from None
        return Location(path=os.path.realpath(found.path), prefix=found.prefix)

    def check_prerequisites(self) -> None:
        version = self._read(_Version, "version").version
        if release_of(version) < OLDEST:
            raise RefusalError(
                f"Beads {version} lacks the story type or other things that the lifecycle needs.",
                f"Upgrade Beads to {'.'.join(map(str, OLDEST))} or newer.",
            )
        _ = self.location
        # What it prints is dropped: that advice tells agents to push.
        self.run("prime")

    def lock(self) -> Lock:
        """It lies in the Beads folder, so that all worktrees and all boards share it."""
        return Lock(f"{self.location.path}/agent-board-engine.lock", LOCK_SECONDS)

    def read(self) -> Tracker:
        # Without `--limit 0`, bd cuts a list off and says nothing.
        return Tracker(self._read(list[Issue], "list", "--all", "--include-gates", "--limit=0"))

    def ready(self) -> frozenset[str]:
        return frozenset(issue.id for issue in self._read(list[Issue], "ready", "--limit=0"))

    def write(self, write: Write) -> None:
        """IDs must come from `read`: bd would take part of an ID for the whole."""
        with TemporaryDirectory(prefix="agent-board-") as folder:
            match write:
                case Edit():
                    arguments = _edit_arguments(write, Path(folder))
                case Create():
                    arguments = ["create", f"--graph={_file(Path(folder), 'graph', _graph(write))}"]
                case Link():
                    arguments = ["dep", "add", write.later, write.earlier]
                case Close():
                    arguments = ["close", write.id, f"--reason={write.reason}"]
                    arguments += ["--force"] * write.force
            if isinstance(write, Edit | Close) and write.actor:
                arguments.append(f"--actor={write.actor}")
            self.run(*arguments)

    def run(self, *arguments: str) -> str:
        try:
            # `--sandbox` turns automatic pushes off.
            done = programs.run(
                ["bd", "--sandbox", *arguments], CALL_SECONDS, folder=self.folder, env=_SETTINGS
            )
        except programs.TimedOutError:
            raise BeadsError(f"bd {arguments[0]} took over {CALL_SECONDS} s") from None
        except OSError as error:
            raise RefusalError(
                f"Beads cannot be run ({error}).", "Install Beads, so that `bd` is on PATH."
            ) from None
        if done.returncode:
            said = " ".join((done.stderr.strip() or done.stdout).split())
            raise BeadsError(f"bd {arguments[0]} failed: {said[-500:]}")
        return done.stdout

    def _read(self, shape: type[_T], *arguments: str) -> _T:
        try:
            return TypeAdapter(shape).validate_json(self.run(*arguments, "--json"))
        except ValidationError as error:
            problem = error.errors()[0]
            raise BeadsError(
                f"bd {arguments[0]} gave an unexpected answer: {problem['msg']} {problem['loc']}"
            ) from None


def _edit_arguments(edit: Edit, folder: Path) -> list[str]:
    arguments = ["update", edit.id, *["--claim"] * edit.claim]
    # A claim sets its fields by itself: the status, and the actor as assignee.
    for name, text in () if edit.claim else edit.fields.items():
        if name in _FILE_FLAGS:
            arguments.append(f"{_FILE_FLAGS[name]}={_file(folder, name, text)}")
        else:
            arguments.append(f"{_TEXT_FLAGS[name]}={text}")
    if edit.notes:
        notes = json.dumps({note_key(name): text for name, text in edit.notes.items()})
        arguments.append(f"--metadata=@{_file(folder, 'metadata', notes)}")
    # Unlike `--set-labels`, these keep the person's labels, and never leave an item with no phase.
    arguments += [f"--add-label={label}" for label in edit.add]
    return arguments + [f"--remove-label={label}" for label in edit.remove]


def _graph(create: Create) -> str:
    """Unlike `create --parent`, a graph is one transaction, and inherits no labels."""
    keys = {issue.key for issue in create.issues}
    notes = {note_key("plan"): create.plan, note_key("review"): DUE}
    nodes: list[dict[str, Any]] = [
        issue.model_dump()
        | {"metadata": notes | {note_key("position"): str(position)}}
        | ({"parent_id": create.parent} if create.parent else {})
        for position, issue in enumerate(create.issues)
    ]
    edges = [
        {
            "from_key" if later in keys else "from_id": later,
            "to_key" if earlier in keys else "to_id": earlier,
            "type": "blocks",
        }
        for later, earlier in create.edges
    ]
    return json.dumps({"nodes": nodes, "edges": edges})


def _file(folder: Path, name: str, text: str) -> Path:
    path = folder / name
    path.write_bytes(text.encode())
    return path
