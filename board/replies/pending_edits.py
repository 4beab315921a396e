"""The edits that an agent asks to make, as diffs against the files as they are now."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import TYPE_CHECKING

from agent_board.board.core.diffs import line_ends, patch_between
from agent_board.board.core.errors import reason_of
from agent_board.board.core.invisible import visible_line
from agent_board.board.language import Words
from agent_board.board.replies.calls import Edit, MismatchError
from agent_board.board.replies.routes import Dialog
from agent_board.board.replies.whole_request import part
from agent_board.board.system.files import read_regular, stamp
from agent_board.board.system.processes import is_this_machine

if TYPE_CHECKING:
    from agent_board.board.view_types import Part

MAX_MEGABYTES = 2


@dataclass(frozen=True)
class _File:
    text: str = ""
    exists: bool = True
    obstacle: str = ""  # why its text cannot be compared, in words
    changed_at: float = 0


class PendingEdits:
    def __init__(self, dialog: Dialog, words: Words) -> None:
        self.seen: list[object] = []  # changes whenever one of the files does
        self._dialog = dialog
        self._words = words
        self._files: dict[str, _File] = {}  # by real path, as the call's earlier edits leave them

    def parts(self, edit: Edit) -> Iterator[Part]:
        words, before = self._words, self._file(edit.path)
        notes = list(self._notes_on(edit.path, before))
        patch, after = edit.asked.removesuffix("\n"), replace(before, exists=True, changed_at=0)
        action = "edit.change" if before.exists else "edit.create"
        if before.obstacle:
            notes.append(before.obstacle)
            if patch:
                notes.append(words["edit.asAsked"])
        else:
            try:
                after = _File(edit.apply(before.text) if edit.apply else "")
                patch = self._compare(edit.readable(before.text), edit.readable(after.text), notes)
            except MismatchError as error:
                why = words[str(error) if before.exists else "edit.missing"]
                notes += [why, words["edit.asAsked"]]
                action = "edit.change"
        if not edit.apply:
            action, after = "edit.delete", _File(exists=False)
            if not before.exists:
                notes.append(words["edit.missing"])
        elif edit.moved_to:
            action = "edit.move"
        elif before.exists and not (patch or notes):
            notes.append(words["edit.same"])
        names = {"path": self._name(edit.path), "to": self._name(edit.moved_to)}
        yield part("diff", words.say(action, **names), patch)
        if notes:
            yield part("text", words["part.note"], "\n".join(notes))
        self._files[self._real(edit.path)] = after
        if edit.moved_to:
            self._files[self._real(edit.path)] = _File(exists=False)
            yield from self._arrival(edit.moved_to, after)

    def _arrival(self, path: str, moved: _File) -> Iterator[Part]:
        """A move replaces whatever is there."""
        if (there := self._file(path)).exists:
            yield from self.parts(Edit(path, lambda _: moved.text))
        elif notes := list(self._notes_on(path, there)):
            yield part("text", self._words["part.note"], "\n".join(notes))
        self._files[self._real(path)] = moved

    def _compare(self, old: str, new: str, notes: list[str]) -> str:
        """Where a whole file has CRLF, a mark on each of its lines would bury the change."""
        ends = line_ends(old), line_ends(new)
        if "mixed" in ends:
            if ends[0] == "mixed":
                notes.append(self._words["edit.mixedEnds"])
            return patch_between(old, new)
        if ends[1] and ends[1] != (ends[0] or "LF"):
            notes.append(self._words.say("edit.newEnds", ends=ends[1]))
        return patch_between(old.replace("\r\n", "\n"), new.replace("\r\n", "\n"))

    def _notes_on(self, path: str, file: _File) -> Iterator[str]:
        folder, real = os.path.realpath(self._dialog.folder), self._real(path)
        # A link above the agent's folder, such as /tmp on macOS, is no news.
        if real != os.path.normpath(os.path.join(folder, _possible(self._relative(path)))):
            yield self._words.say("edit.link", path=visible_line(real))
        if file.changed_at > self._dialog.request["at"]:
            yield self._words["edit.changedSince"]
        if any("\udc80" <= each <= "\udcff" for each in set(file.text)):
            yield self._words["edit.notUtf8"]

    def _file(self, path: str) -> _File:
        real = self._real(path)
        if real not in self._files:
            self._files[real] = self._read(real)
        return self._files[real]

    def _read(self, path: str) -> _File:
        words, host, limit = self._words, self._dialog.session["host"], MAX_MEGABYTES << 20
        if host and not is_this_machine(host):
            return _File(obstacle=words["edit.elsewhere"])
        try:
            found = os.stat(path)
            data = read_regular(path, limit + 1)
        except (FileNotFoundError, NotADirectoryError):
            self.seen.append((path, None))
            return _File(exists=False)
        except OSError as error:
            self.seen.append((path, stamp(path)))
            reason = visible_line(error.strerror or reason_of(error))
            return _File(obstacle=words.say("edit.unreadable", reason=reason))
        is_whole = data is not None and len(data) <= limit
        self.seen.append((path, sha256(data or b"").hexdigest() if is_whole else stamp(path)))
        if data is None:
            return _File(obstacle=words["edit.special"])
        if not is_whole:
            return _File(obstacle=words.say("edit.tooLarge", n=MAX_MEGABYTES))
        if b"\0" in data:
            return _File(obstacle=words.say("edit.binary", n=len(data)))
        return _File(data.decode(errors="surrogateescape"), changed_at=found.st_mtime)

    def _real(self, path: str) -> str:
        return os.path.realpath(os.path.join(self._dialog.folder, _possible(path)))

    def _relative(self, path: str) -> str:
        return path.removeprefix(f"{self._dialog.folder}/")

    def _name(self, path: str) -> str:
        """A file outside the agent's folder has its full path."""
        full = os.path.normpath(os.path.join(self._dialog.folder, path))
        return visible_line(self._relative(full))


def _possible(path: str) -> str:
    """The system refuses to look for a name with NUL or half a character in it."""
    return path.encode(errors="replace").decode().replace("\0", "?")
