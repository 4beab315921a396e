"""Callee: the lifecycle's pack, in the catalog of the project that setup is run in."""

import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from agent_board.board.core.errors import BoardError
from agent_board.board.system.paths import Paths
from agent_board.lifecycle.callee.catalog import (
    OWN_PREFIX,
    PRISM_PREFIX,
    PROJECT_CATALOG,
    doubled_ids,
    installed_prefix,
    resource_files,
    user_catalog,
)
from agent_board.lifecycle.callee.pack import (
    chosen_provider,
    is_from_our_pack,
    is_unedited,
    pack_files,
)
from agent_board.setup_cmds.editing.draft import Draft, Problem, on_disk
from agent_board.setup_cmds.editing.install_record import Install
from agent_board.setup_cmds.parts.pieces import OwnedFiles, Piece
from agent_board.setup_cmds.planner import Planner

# Recorded with each install. Release 0.1.0 had none: it wrote to the per-user catalog.
_PROJECT = "project"


@dataclass(frozen=True)
class _Pack:
    """Our pack in the catalog `path`, under the first prefix that no other pack has."""

    path: Path
    user_catalog: Path
    paths: Paths

    def install(self, draft: Draft) -> None:
        self._sort_out(draft)
        prefixes = dict.fromkeys((installed_prefix(self.path), OWN_PREFIX))
        prefix = next((each for each in prefixes if not self._held_by_another(draft, each)), None)
        if not prefix:
            raise BoardError(
                f"{self._held_by_another(draft, OWN_PREFIX)} is in the way of our pack's "
                f"{OWN_PREFIX}/* IDs; move it away first"
            )
        provider = chosen_provider(self.paths)
        pack = OwnedFiles(self.path, pack_files(prefix, provider))
        pack.install(draft)
        wanted = {os.path.realpath(self.path / name) for name in pack.files}
        for path in sorted(draft.used - wanted):
            draft.disown(Path(path))
        draft.used = wanted
        model = provider.model or "its default model"
        draft.notes.append(
            f"The pack's IDs are {prefix}/*. Its Roles run {provider.name} with {model}; "
            "callee_provider and callee_model in config.toml change that."
        )

    def remove(self, draft: Draft) -> None:
        self._sort_out(draft)
        kept = [path for path in self._files() if not draft.is_ours(path)]
        if any(is_from_our_pack(draft.read(path) or b"") for path in kept):
            draft.notes.append(
                f"Move the files that you edited out of {self.path}: Callee may fail on what is "
                "left of the pack."
            )

    def _files(self) -> list[Path]:
        folders = [self.path / prefix for prefix in (PRISM_PREFIX, OWN_PREFIX)]
        return [path for each in folders if not each.is_symlink() for path in resource_files(each)]

    def _sort_out(self, draft: Draft) -> None:
        """Own what a setup wrote, here or in another clone, and forget what an import replaced."""
        for path in self._files():
            content = draft.read(path)
            note = draft.record.files.get(os.path.realpath(path))
            if content and is_unedited(content):
                draft.own(path, content)
            elif content and note and not is_from_our_pack(content):
                note.digests = []

    def _held_by_another(self, draft: Draft, prefix: str) -> Path | None:
        folder = self.path / prefix
        # A link may lead to another pack's checkout, which is not to be written through.
        links = (path for path in (folder, *sorted(folder.rglob("*"))) if path.is_symlink())
        theirs = (p for p in resource_files(folder) if not is_from_our_pack(draft.read(p) or b""))
        per_user = filter(draft.read, resource_files(self.user_catalog / prefix))
        return next(links, None) or next(theirs, None) or next(per_user, None)


class Callee(Planner):
    name = "callee"
    title = "Callee"
    variables = ("XDG_CONFIG_HOME",)
    is_agent = False
    after_change = "Callee finds the pack only in this folder, so run this in each project."

    @classmethod
    def here(cls, paths: Paths) -> Self:
        planner = super().here(paths)
        planner.env[_PROJECT] = os.getcwd()
        return planner

    @classmethod
    def recorded(cls, paths: Paths, install: Install) -> Self:
        planner = super().recorded(paths, install)
        planner.env = install.env
        return planner

    @property
    def project(self) -> Path | None:
        return Path(self.env[_PROJECT]) if _PROJECT in self.env else None

    @property
    def folder(self) -> Path:
        return self.project / PROJECT_CATALOG if self.project else self._user_catalog

    @property
    def _user_catalog(self) -> Path:
        return user_catalog(self.env.get("XDG_CONFIG_HOME"))

    def pieces(self) -> list[Piece]:
        return [_Pack(self.folder, self._user_catalog, self.paths)]

    def why_obsolete(self) -> str:
        if not self.project:
            return (
                "An earlier release put its pack in the per-user catalog, where it makes Callee "
                "fail in a project that imported Prism. Each project now gets its own, from "
                "`agent-board setup callee`."
            )
        return "" if self.project.is_dir() else "That project's folder is gone."

    def problems(self, draft: Draft) -> list[Problem]:
        return self._doubled(draft.read, "Move one of the two out of the catalog.")

    def explain_changes(self) -> list[Problem]:
        return self._doubled(on_disk, self.command())

    def command(self, *flags: str) -> str:
        if self.why_obsolete():
            return "agent-board setup"
        return f"cd {shlex.quote(str(self.project))} && {super().command(*flags)}"

    def _doubled(self, read: Callable[[Path], bytes | None], mend: str) -> list[Problem]:
        doubled = doubled_ids(
            (catalog, path)
            for catalog in (self._user_catalog, self.folder)
            for path in resource_files(catalog)
            if read(path) is not None
        )
        if not doubled:
            return []
        name, (first, second, *_) = next(iter(doubled.items()))
        others = f" So are {len(doubled) - 1} more IDs." if len(doubled) > 1 else ""
        text = f"Callee fails in this project: the ID {name} is in both {first} and {second}."
        return [Problem("duplicate_id", text + others, mend)]
