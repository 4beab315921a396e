"""The parts that planners build from. Each knows how to put itself in and take itself out."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from agent_board import templates
from agent_board.board.core.errors import BoardError
from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.editing.json_text import Pointer
from agent_board.setup_cmds.parts.launcher import is_our_server

SERVER = "agent-board"
BOARD_TOOLS = ("board_status", "board_report", "board_ask")
TOOLS = (
    *BOARD_TOOLS,
    *("lifecycle_start", "lifecycle_next", "lifecycle_submit"),
    *("lifecycle_status", "lifecycle_batch"),
)


class Piece(Protocol):
    @property
    def path(self) -> Path:
        """Where it goes. It is not removed while another install shares that file by a link."""

    def install(self, draft: Draft) -> None: ...

    def remove(self, draft: Draft) -> None: ...


@dataclass(frozen=True)
class OwnedFiles:
    """Files that are ours whole, named relative to the folder `path`: all of them or none.

    Someone else's file in their place refuses the setup or, if `optional`, is left in charge.
    Files that an earlier release wrote, and this one lacks, are deleted by the plan.
    """

    path: Path
    files: Mapping[str, bytes]
    optional: bool = False

    def install(self, draft: Draft) -> None:
        files = {self.path / name: content for name, content in self.files.items()}
        foreign = [path for path, content in files.items() if not draft.is_ours(path, content)]
        if foreign and not self.optional:
            raise BoardError(f"{foreign[0]} is not as agent-board wrote it; move it away first")
        if foreign:
            draft.notes.append(f"Kept your own {foreign[0]}; delete it and run setup to get ours.")
        for path, content in files.items():
            if foreign:
                draft.note(path)
            else:
                draft.own(path, content)

    def remove(self, draft: Draft) -> None:
        # The plan deletes what the record lists; this is for files copied from another machine.
        for name, content in self.files.items():
            if draft.read(self.path / name) == content:
                draft.own(self.path / name, content)


def template_files(folder: str) -> dict[str, bytes]:
    """The files under a folder of templates/, by relative name."""
    root = Path(templates.FOLDER, folder)
    return {
        str(path.relative_to(root)): path.read_bytes()
        for path in sorted(root.rglob("*"))
        if path.is_file()
    }


def skill(folder: Path, name: str) -> OwnedFiles:
    """One of our skills, for an agent that reads `folder/NAME/SKILL.md`."""
    return OwnedFiles(folder / name, template_files(f"skills/{name}"), optional=True)


def lifecycle_command(folder: Path, name: str) -> OwnedFiles:
    """A slash command for the lifecycle's Callee skill, where its folder's name is not one."""
    content = template_files("lifecycle/commands")[f"lifecycle{Path(name).suffix}"]
    return OwnedFiles(folder / "commands", {name: content}, optional=True)


@dataclass(frozen=True)
class JsonItems:
    """Items at the end of a list in the person's JSON.

    `is_ours` recognises items from an earlier setup, which are replaced. Without it, an item
    that the person had listed before us is theirs, and stays.
    """

    path: Path
    pointer: Pointer
    items: Sequence[Any]
    is_ours: Callable[[Any], bool] | None = None

    def install(self, draft: Draft) -> None:
        self._keep(draft, self.items)

    def remove(self, draft: Draft) -> None:
        self._keep(draft, ())

    def _keep(self, draft: Draft, wanted: Sequence[Any]) -> None:
        memo, topic = draft.note(self.path).memo, f"added to {json.dumps(self.pointer)}"
        with draft.json(self.path) as document:
            listed = document.get(self.pointer, list)
            # With no record, as in files copied from another machine, the full set is ours.
            guess = self.items if all(item in listed for item in self.items) else []
            added = json.loads(memo[topic]) if topic in memo else guess
            for index, item in reversed(list(enumerate(listed))):
                if item not in wanted and (self.is_ours(item) if self.is_ours else item in added):
                    document.delete((*self.pointer, index))
            missing = [item for item in wanted if item not in document.get(self.pointer, list)]
            for item in missing:
                document.append(self.pointer, item)
        memo[topic] = json.dumps([item for item in wanted if item in added or item in missing])


@dataclass(frozen=True)
class JsonServer:
    """Our MCP server in the object at `pointer`. Keys that the person adds to it are kept.

    `grant` pre-allows our tools, and so goes in only when the server of that name is ours.
    """

    path: Path
    pointer: Pointer
    entry: Mapping[str, Any]
    grant: Piece | None = None

    def install(self, draft: Draft) -> None:
        with draft.json(self.path) as document:
            found = document.get((*self.pointer, SERVER), dict)
            if found and not is_our_server(found):
                draft.problems.append(_name_taken(self.path))
                return
            document.put((*self.pointer, SERVER), {**found, **self.entry})
        if self.grant:
            self.grant.install(draft)

    def remove(self, draft: Draft) -> None:
        with draft.json(self.path) as document:
            if is_our_server(document.get((*self.pointer, SERVER), dict)):
                document.delete((*self.pointer, SERVER))
        if self.grant and not draft.is_shared(self.grant.path):
            self.grant.remove(draft)


@dataclass(frozen=True)
class TomlServer:
    """Our MCP server under the table `keys`. Keys that the person adds to it are kept."""

    path: Path
    keys: tuple[str, ...]
    entry: Mapping[str, Any]

    def install(self, draft: Draft) -> None:
        with draft.toml(self.path) as document:
            found = document.get((*self.keys, SERVER))
            if found and not is_our_server(found):
                draft.problems.append(_name_taken(self.path))
            else:
                document.update((*self.keys, SERVER), dict(self.entry))

    def remove(self, draft: Draft) -> None:
        with draft.toml(self.path) as document:
            if is_our_server(document.get((*self.keys, SERVER))):
                document.delete((*self.keys, SERVER))


def _name_taken(path: Path) -> Problem:
    return Problem(
        "server_name_taken",
        f"{path} has another MCP server named {SERVER}, so ours is not registered.",
        "Rename or delete that server, then run setup again.",
    )
