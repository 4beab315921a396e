"""Finding files of ours that belong to someone else, as a run under sudo can leave them."""

import glob
import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from agent_board.board.core.errors import BoardError
from agent_board.board.system.paths import Paths
from agent_board.setup_cmds.editing.draft import Draft, Problem

_BESIDE_THE_BOARD = ("marks.json", "alerts.json", "journal-*.md", "archive-*.md")


def ownership_problems(paths: Paths) -> list[Problem]:
    home = Path(os.path.realpath(os.path.expanduser("~")))
    user, group = os.geteuid(), os.getegid()
    if user == 0 and home.exists():
        user, group = home.stat().st_uid, home.stat().st_gid
    if user == 0:
        return []  # Nothing locks root out.
    ours = _ours(paths, home)
    found = {path for path in ours if any(_is_foreign(each, user) for each in _tree(path))}
    # Root may also have made the folders that lead to them.
    above = {folder for path in ours for folder in path.parents if home in folder.parents}
    found.update(folder for folder in above if _is_foreign(folder, user))
    outermost = sorted(path for path in found if found.isdisjoint(path.parents))
    if not outermost:
        return []
    names = list(map(str, outermost))
    example = next(each for each in _tree(outermost[0]) if _is_foreign(each, user))
    text = f"Files of agent-board belong to another user, such as {example}."
    return [Problem("other_owner", text, f"sudo chown -R {user}:{group} {shlex.join(names)}")]


def _ours(paths: Paths, home: Path) -> set[Path]:
    names = [paths.data, paths.config, paths.progress, paths.sessions, paths.requests, paths.inbox]
    for pattern in _BESIDE_THE_BOARD:
        names += glob.glob(f"{glob.escape(paths.stem)}-{pattern}")
    with suppress(BoardError):
        # A config outside the home may well be another's, as in the Nix store.
        names += [name for name in Draft(paths).record.files if home in Path(name).parents]
    return {Path(os.path.realpath(name)) for name in names}


def _tree(path: Path) -> Iterator[Path]:
    yield path
    for folder, folders, files in os.walk(path):
        yield from (Path(folder, name) for name in sorted(folders + files))


def _is_foreign(path: Path, user: int) -> bool:
    """A file that someone shares with this user is in order. Root cannot tell that by trying."""
    try:
        owner = path.lstat().st_uid
    except OSError:
        return False
    return owner != user and (os.geteuid() == 0 or not os.access(path, os.R_OK | os.W_OK))
