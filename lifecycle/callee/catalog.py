"""Callee's catalog on disk. It merges the user's folder and the project's, and no ID may repeat."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from agent_board.lifecycle.callee.pack import is_from_our_pack

PROJECT_CATALOG = ".callee"
PRISM_PREFIX = "prism"
OWN_PREFIX = "agent-board"  # for where another pack has Prism's IDs
_SUFFIXES = (".md", ".yaml", ".yml")


def user_catalog(config_home: str | None) -> Path:
    """Given the value of XDG_CONFIG_HOME."""
    return Path(config_home or os.path.expanduser("~/.config"), "callee")


def resource_files(folder: Path) -> Iterator[Path]:
    """Callee passes over links, and over files of other kinds."""
    for parent, _, names in os.walk(folder):
        paths = (Path(parent, name) for name in sorted(names))
        yield from (path for path in paths if path.suffix in _SUFFIXES and not path.is_symlink())


def doubled_ids(resources: Iterable[tuple[Path, Path]]) -> dict[str, list[Path]]:
    """Each ID that several files have. A resource is given as its catalog and its file."""
    files = defaultdict(list)
    for catalog, path in resources:
        files[str(path.relative_to(catalog).with_suffix(""))].append(path)
    return {name: paths for name, paths in sorted(files.items()) if len(paths) > 1}


def installed_prefix(catalog: Path) -> str:
    """Our own prefix if any of our pack is there, and otherwise Prism's."""
    is_there = any(is_from_our_pack(p.read_bytes()) for p in resource_files(catalog / OWN_PREFIX))
    return OWN_PREFIX if is_there else PRISM_PREFIX
