"""The files as they will be. Planners edit a draft; only the applier touches the disk."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from agent_board.board.core.errors import BoardError
from agent_board.board.system.files import decode
from agent_board.board.system.paths import Paths
from agent_board.setup_cmds.editing.install_record import FileNote, read_install_record
from agent_board.setup_cmds.editing.json_text import JsonText
from agent_board.setup_cmds.editing.toml_text import TomlText


@dataclass
class FileChange:
    """One file, by its real path. None stands for no file."""

    path: Path
    before: bytes | None
    after: bytes | None
    mode: int | None = None
    # The person's file with our entries in it, as against one that is ours whole.
    is_merged: bool = False

    @property
    def needs_backup(self) -> bool:
        return self.is_merged and self.action == "edit"

    @property
    def action(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "edit"


@dataclass(frozen=True)
class Problem:
    """Why an agent will not report as it should, and the one step that mends it."""

    code: str
    text: str
    mend: str


class Draft:
    def __init__(self, paths: Paths) -> None:
        self._files: dict[Path, FileChange] = {}
        self.record = read_install_record(self.read(paths.install_record), paths.install_record)
        # What the pieces of the agent being planned have used and have to say.
        self.used: set[str] = set()
        self.problems: list[Problem] = []
        self.notes: list[str] = []

    def changes(self) -> list[FileChange]:
        """In the order of their last write."""
        return [
            file
            for file in self._files.values()
            if file.before != file.after
            or (file.after and file.mode and not os.access(file.path, os.X_OK))
        ]

    def files(self) -> list[Path]:
        """Every file looked at, changed or not."""
        return list(self._files)

    def read(self, path: str | Path) -> bytes | None:
        return self._file(path).after

    def text(self, path: str | Path) -> str:
        return decode(self.read(path) or b"", str(path))

    def write(self, path: str | Path, data: bytes | None, *, executable: bool = False) -> None:
        file = self._file(path)
        file.after, file.mode = data, 0o700 if executable else None
        self._files[file.path] = self._files.pop(file.path)

    def note(self, path: str | Path) -> FileNote:
        """What the record remembers about a file, which now counts as used."""
        file = self._file(path)
        self.used.add(str(file.path))
        return self.record.files.setdefault(str(file.path), FileNote(created=file.before is None))

    @contextmanager
    def json(self, path: str | Path) -> Iterator[JsonText]:
        document = JsonText(self.text(path), str(path), self.note(path).memo)
        yield document
        self._save(path, document.text)

    @contextmanager
    def toml(self, path: str | Path) -> Iterator[TomlText]:
        document = TomlText(self.text(path), str(path), self.note(path).memo)
        yield document
        self._save(path, document.text)

    def is_shared(self, path: str | Path) -> bool:
        """Whether an install other than the one being planned uses this file."""
        return any(os.path.realpath(path) in install.files for install in self.record.installs)

    def is_ours(self, path: Path, content: bytes | None = None) -> bool:
        """Whether the file is missing, as we wrote it, or already `content`."""
        data, note = self.read(path), self.record.files.get(os.path.realpath(path))
        return data is None or data == content or bool(note and _digest(data) in note.digests)

    def own(self, path: Path, content: bytes) -> None:
        note, old = self.note(path), self.read(path)
        if old != content or _digest(content) not in note.digests:
            # The old content stays ours, in case setup is killed before it is replaced.
            note.digests = sorted({_digest(data) for data in (old, content) if data is not None})
        self.write(path, content)

    def disown(self, path: Path) -> None:
        """Delete a file that we owned whole, unless the person has edited it."""
        if self.is_ours(path):
            self.write(path, None)
        else:
            self.notes.append(f"Kept {path}, which you have edited.")

    def _save(self, path: str | Path, text: str) -> None:
        note, file = self.note(path), self._file(path)
        if text != self.text(path):
            note.created |= file.before is None
            self.write(path, None if note.created and not text else text.encode())
            file.is_merged = True

    def _file(self, path: str | Path) -> FileChange:
        real = Path(os.path.realpath(path))
        if real not in self._files:
            data = on_disk(real)
            self._files[real] = FileChange(real, data, data)
        return self._files[real]


def on_disk(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BoardError(f"cannot read {path}: {error.strerror}") from None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
