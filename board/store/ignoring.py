"""What stays off the board: `ignore`d folders, and sessions run with `AGENT_BOARD_DISABLE`.

Hooks keep a small record of the `ignore` setting. It spares them the TOML parser, and it keeps the
folders ignored while `config.toml` has a mistake.
"""

from __future__ import annotations

import os

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.store import records
from agent_board.board.system.files import list_folder, open_private, read_loosely

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.system.paths import Paths

_MOST_VERDICTS = 100


def note_unrecorded(paths: Paths, name: str) -> None:
    """A disabled session's transcript looks like any other. This keeps it out of the index."""
    folder = paths.left if paths.is_sandboxed else paths.data
    os.close(open_private(f"{folder}/unrecorded/{name}", os.O_WRONLY))


def unrecorded_sessions(paths: Paths) -> set[str]:
    folders = (f"{folder}/unrecorded" for folder in (paths.data, paths.left))
    return {name for folder in folders for name in list_folder(folder, "")}


def ignored_folders(paths: Paths) -> Callable[[str], bool]:
    """Tells whether a folder is one that `ignore` names, or is inside one."""
    return _matcher(_entries(paths, read_loosely(paths.settings), _recall(paths)[0])[0])


def check_and_remember(paths: Paths, session_name: str, folder: str) -> bool:
    """Whether the session is ignored. It stays so when a later event names another folder."""
    text, (last_entries, verdicts) = read_loosely(paths.settings), _recall(paths)
    verdict = digest(f"{text}\0{session_name}")  # Any edit of the settings makes it stale.
    if verdict in verdicts:
        return True
    entries, is_sure = _entries(paths, text, last_entries)
    is_ignored = _matcher(entries)(folder)
    if is_sure and (is_ignored or entries != last_entries):
        kept = verdicts[-_MOST_VERDICTS:] if entries == last_entries else []
        seen = [*kept, verdict] if is_ignored else kept
        try:
            records.write_record("ignored", paths.ignored, {"entries": entries, "seen": seen})
        except OSError:
            pass  # A sandboxed hook cannot write here, so it reads the settings each time.
    return is_ignored


def _recall(paths: Paths) -> tuple[list[str], list[str]]:
    """The setting's last good entries, and a digest for each session that was found ignored."""
    try:
        record = records.read_record("ignored", paths.ignored) or {}
        return list(map(str, record["entries"])), list(record["seen"])
    except (BoardError, OSError, KeyError, TypeError):
        return [], []


def _entries(paths: Paths, text: str, last_entries: list[str]) -> tuple[list[str], bool]:
    """The setting's entries, and False if a mistake in the file makes them a cautious guess."""
    if "ignore" not in text and not last_entries:
        return [], True
    from agent_board.board.store.settings import usable_settings

    try:
        settings, mistake = usable_settings(paths.settings)
        if "ignore" in settings or not mistake:
            return settings.get("ignore", []), True
    except (BoardError, OSError):
        pass
    return [*last_entries, *_guess_entries(text)], False


def _guess_entries(text: str) -> list[str]:
    """All that could be a folder between `ignore =` and its `]`, whatever is wrong around it."""
    import re

    values = re.findall(r"""^[\ufeff \t"']*ignore\w*[ \t"'=]*([^\]]*)""", text, re.MULTILINE)
    return [piece.strip() for value in values for piece in re.split(r"""["',\[\n]""", value)]


def _matcher(entries: list[str]) -> Callable[[str], bool]:
    patterns = [os.path.expanduser(each).rstrip("/") for each in entries if "\0" not in each]
    if not patterns:
        return lambda folder: False
    from fnmatch import fnmatchcase

    patterns = [each if each.startswith("/") else f"*/{each}" for each in patterns if each]
    patterns += list(map(os.path.realpath, filter(os.path.isabs, patterns)))
    return lambda folder: any(
        fnmatchcase(f"{folder}/", f"{each}/*") or f"{folder}/".startswith(f"{each}/")
        for each in patterns
    )
