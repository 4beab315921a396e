"""Cutting what imports cost, which is most of a hook's or a short command's time."""

from __future__ import annotations

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec, SourceFileLoader
else:  # The same classes, without the time that importing importlib takes.
    ModuleSpec, SourceFileLoader = type(__spec__), type(__spec__.loader)

_OBJECTS_AT_START = 50_000  # more than any short command makes on an ordinary board
# A reading makes a few for each row. At Python's 700, collecting is a quarter of a large one.
_OBJECTS_LATER = 10_000


def start_quickly() -> None:
    """Call it first in a process, before the imports that it is to speed up."""
    # Imports leave no garbage, so the first collection can wait longer than the later ones.
    gc.set_threshold(_OBJECTS_AT_START)
    gc.callbacks.append(lambda *_: gc.set_threshold(_OBJECTS_LATER))
    sys.meta_path.insert(0, _OwnModules())


def leave_to_the_exit(held: object) -> None:
    """For a process that is about to end, so that it does not free a large board piece by piece."""
    ring = [held]
    ring.append(ring)  # Only a collection frees this, and none is run at the exit.


class _OwnModules:
    """Goes straight to the file. Python's finder would first list and probe each folder."""

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        if not (path and name.startswith("agent_board.")):
            return None
        stem = f"{path[0]}/{name.rpartition('.')[2]}"
        for file, folders in ((f"{stem}.py", None), (f"{stem}/__init__.py", [stem])):
            if os.access(file, os.F_OK):
                spec = ModuleSpec(name, SourceFileLoader(name, file), origin=file)
                spec.has_location, spec.submodule_search_locations = True, folders
                return spec
        return None
