"""Asking git what changed in a worktree.

Only commands that write nothing are used, so none takes a lock that the agent's own git may need.
An agent can edit a repository's config, so every way for that to name a program is switched off.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from agent_board.board.core.diffs import hunks_of
from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.system import programs

LARGEST_FILE = 1024 * 1024
_SECONDS = 30
_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.bigFileThreshold": str(LARGEST_FILE),
    "log.showSignature": "false",
    "diff.suppressBlankEmpty": "false",
}
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_ALLOW_PROTOCOL": "none",  # A partial clone would fetch what it lacks.
    "GIT_LITERAL_PATHSPECS": "1",
}
# A submodule has a config of its own, which looking inside it would obey.
_DIFF = ("diff-index", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", "-M", "-z")


@dataclass(frozen=True)
class Move:
    """A line of the reflog: HEAD went to `commit`."""

    commit: str
    at: int
    reason: str


@dataclass(frozen=True)
class Change:
    status: str  # git's letter
    path: str
    old_path: str
    counts: tuple[int, int] | None  # added and removed lines; None for a binary or large file


class Worktree:
    """Paths are relative to its root. Raises BoardError."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._settings = dict(_SETTINGS)
        # Git compares a file through its filter, and has no switch for all filters at once.
        for key in self._fields("config", "--list", "--name-only", "-z"):
            if key.startswith("filter."):
                self._settings[key] = "false" if key.endswith(".required") else ""

    def head(self) -> str:
        """Empty before the first commit."""
        return self._git("rev-list", "-1", "--ignore-missing", "HEAD", "--").decode().strip()

    def empty_tree(self) -> str:
        return self._git("hash-object", "-t", "tree", "--stdin").decode().strip()

    def moves(self) -> list[Move]:
        """Newest first."""
        lines = self._fields("log", "-g", "-z", "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
        fields = (line.split(" ", 2) for line in lines)
        return [Move(commit, int(at[len("HEAD@{") : -1]), why) for commit, at, why in fields]

    def files_of(self, commits: Sequence[str]) -> set[str]:
        listing = ("log", "--no-walk", "--format=", "--name-only", "--no-renames", "--root", "-z")
        return set(self._fields(*listing, *commits, "--")) if commits else set()

    def tracked(self) -> list[str]:
        return self._fields("ls-files", "-z")

    def untracked(self) -> list[str]:
        return self._fields("ls-files", "--others", "--exclude-standard", "-z")

    def changes_since(self, commit: str) -> list[Change]:
        """From that commit to the tracked files as they are now."""
        return _changes(self._fields(*_DIFF, "--raw", "--numstat", commit, "--"))

    def patches(self, commit: str, changes: Sequence[Change]) -> dict[str, str]:
        """Of changes that have lines."""
        if not changes:
            return {}
        paths = {path for change in changes for path in (change.path, change.old_path)}
        printed = self._git(*_DIFF, "--raw", "--numstat", "--patch", commit, "--", *sorted(paths))
        listed, _, text = printed.partition(b"\0\0")
        sections = f"\n{text.decode(errors='replace')}".split("\ndiff --git ")[1:]
        # A file that became a link has two sections, with the same first line.
        alike = groupby(sections, lambda section: section.partition("\n")[0])
        patches = ["\n".join(map(hunks_of, same)) for _, same in alike]
        found = _changes(os.fsdecode(listed).split("\0"))
        if len(found) != len(patches):
            raise BoardError("the files changed while git read them; try again")
        return {change.path: patch for change, patch in zip(found, patches, strict=True)}

    def _fields(self, *args: str) -> list[str]:
        return [field for field in os.fsdecode(self._git(*args)).split("\0") if field]

    def _git(self, *args: str) -> bytes:
        # Git's own variables would point it at the repository of whoever started us.
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= _ENVIRONMENT | {"GIT_CONFIG_COUNT": str(len(self._settings))}
        for number, (key, value) in enumerate(self._settings.items()):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        try:
            done = programs.run_for_bytes(["git", "-C", self.root, *args], _SECONDS, env)
        except (OSError, programs.TimedOutError) as error:
            raise BoardError(reason_of(error)) from None
        if done.returncode:
            raise BoardError(os.fsdecode(done.stderr).strip().partition("\n")[0])
        return done.stdout


def _changes(printed: list[str]) -> list[Change]:
    """`--raw` lists every file whose time changed, and `--numstat` those that really differ."""
    fields, statuses, changes = filter(None, printed), {}, []
    for field in fields:
        if field.startswith(":"):
            status, path = field.split()[-1][0], next(fields)
            statuses[next(fields) if status == "R" else path] = status
            continue
        added, removed, path = field.split("\t", 2)
        old_path, path = (path, path) if path else (next(fields), next(fields))
        counts = None if added == "-" else (int(added), int(removed))
        changes.append(Change(statuses[path], path, old_path, counts))
    return changes
