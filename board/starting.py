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
# At Python's default of 700, collecting takes a quarter of the time to read a large board.
_OBJECTS_LATER = 10_000
# Every other package's `__init__.py` is only a docstring, which is not worth the time to load.
PACKAGES_WITH_CODE = ("redaction", "endings", "callee", "templates")


def start_quickly() -> None:
    """Call it first in a process, before the imports that it is to speed up."""
    # Imports leave no garbage, so the first collection can wait longer than the later ones.
    gc.set_threshold(_OBJECTS_AT_START)
    gc.callbacks.append(lambda *_: gc.set_threshold(_OBJECTS_LATER))
    if SourceFileLoader.__name__ == "SourceFileLoader":  # Not in a zip, or under an import hook.
        sys.meta_path.insert(0, _OwnModules())


def leave_to_the_exit(held: object) -> None:
    """For a process that is about to end, so that it does not free a large board piece by piece."""
    cycle = [held]
    cycle.append(cycle)  # Only a collection frees a cycle, and `cli.main` freezes the collector.


class _EmptyLoader(SourceFileLoader):
    def exec_module(self, module: object) -> None:
        pass


class _OwnModules:
    """Goes straight to the file. Python's finder would first list and probe each folder."""

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        if not (path and name.startswith("agent_board.")):
            return None
        stem = f"{path[0]}/{(last := name.rpartition('.')[2])}"
        # A package comes first, as it does for Python: an old build can leave a module beside it.
        for file, folders in ((f"{stem}/__init__.py", [stem]), (f"{stem}.py", None)):
            if os.access(file, os.F_OK):
                is_empty = folders and last not in PACKAGES_WITH_CODE
                loader = (_EmptyLoader if is_empty else SourceFileLoader)(name, file)
                spec = ModuleSpec(name, loader, origin=file)
                spec.has_location, spec.submodule_search_locations = True, folders
                return spec
        return None
