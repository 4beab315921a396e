"""Reopening a closed or archived session in its folder."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from typing_extensions import TypedDict

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.core.shell import shell_line
from agent_board.board.core.spelling import folded
from agent_board.board.language import Words
from agent_board.board.replies.live_sessions import LiveSessions
from agent_board.board.snapshot import block_folder
from agent_board.board.store.archive import Month
from agent_board.board.store.journal import month_files
from agent_board.board.store.progress_file import read_progress
from agent_board.board.system.paths import Paths
from agent_board.board.system.processes import is_alive, is_this_machine
from agent_board.board.system.tmux import open_window

_NAMED = 10  # how many sessions an error lists


class Resumed(TypedDict):
    command: str  # for the view to run or to copy; "" if the session has been reopened
    message: str


@dataclass(frozen=True)
class Archived:
    name: str
    title: str
    folder: str  # "" if the archive does not say


@dataclass(frozen=True)
class Reopening:
    command: list[str]
    folder: str

    @property
    def line(self) -> str:
        return shell_line(self.command, self.folder)


class Resuming:
    """`command_for` takes an agent and a session's id."""

    def __init__(
        self,
        paths: Paths,
        sessions: LiveSessions,
        words: Words,
        command_for: Callable[[str, str], list[str]],
    ) -> None:
        self._paths = paths
        self._sessions = sessions
        self._words = Words(words.lang, "directing")
        self._command_for = command_for

    def reopening(self, name: str) -> Reopening:
        """Raises BoardError, which says why the session cannot be resumed."""
        words = self._words
        session = self._sessions.current(name)
        found = (
            None if session else next((a for a in archived(self._paths) if a.name == name), None)
        )
        if not (session or (found and found.folder)):  # The folder that the board had comes first.
            session = self._sessions.past(name)
        if session:
            agent, session_id, folder = session["agent"], session["id"], session["cwd"]
            if not is_this_machine(session["host"]):
                raise BoardError(words["resumeElsewhere"])
            # A shared server keeps a session after its terminal has closed, and takes another.
            if not session["endedAt"] and is_alive(session["process"]):
                raise BoardError(words["stillOpen"])
        elif found:
            (agent, _, session_id), folder = name.partition("."), found.folder
        else:
            raise BoardError(words["sessionGone"])
        if not (command := self._command_for(agent, session_id)):
            raise BoardError(words["cannotResume"])
        if not os.path.isdir(folder):
            key = "folderGone" if folder else "folderUnknown"
            raise BoardError(words.say(key, folder=folder, command=shell_line(command, "")))
        return Reopening(command, folder)

    def find_archived(self, word: str) -> str:
        """The name of the one archived session with that in its id or a title; "" if none has."""
        wanted, tasks = folded(word.strip()), list(archived(self._paths))
        named = [(t, [folded(t.name.partition(".")[2]), folded(t.title)]) for t in tasks if wanted]
        found = [task for task, names in named if wanted in (*names, folded(task.name))]
        found = found or [task for task, names in named if any(wanted in n for n in names)]
        titles = {task.name: task.title for task in found}
        if len(titles) > 1:
            lines = [clean(f"{name} · {title}") for name, title in titles.items()][:_NAMED]
            raise BoardError("\n".join([self._words["severalArchived"], *lines]))
        return next(iter(titles), "")

    def in_new_window(self, name: str) -> Resumed:
        reopening = self.reopening(name)
        program = shutil.which(reopening.command[0])  # tmux may have another PATH.
        if program and open_window([program, *reopening.command[1:]], reopening.folder):
            return {"command": "", "message": self._words["resumed"]}
        return {"command": reopening.line, "message": self._words["runToResume"]}


def archived(paths: Paths) -> Iterator[Archived]:
    """Each archived task of a session, the latest first. One that was restored has no sidecar."""
    restored = [entry for entry in read_progress(paths).entries if entry.restored]
    months = (Month(path).archive.every_entry for path in reversed(month_files(paths, "archive")))
    for entries in chain([restored], months):
        for entry in reversed(entries):
            if entry.marker and "session" in entry.marker:
                yield Archived(entry.marker["session"], entry.title, block_folder(entry.marker))
