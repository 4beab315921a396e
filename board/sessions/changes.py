"""What a session changed: git says what differs, and the transcripts say whose edit it was."""

from __future__ import annotations

import os
import stat
from typing import TYPE_CHECKING

from agent_board.board.core.diffs import line_counts, net_lines, patch_of_file, readable
from agent_board.board.core.errors import BoardError
from agent_board.board.core.invisible import visible
from agent_board.board.core.redaction import hide_secrets
from agent_board.board.document import DocumentWriter
from agent_board.board.model.rows import Row
from agent_board.board.sessions.lookup import session_of
from agent_board.board.sessions.transcripts import Transcripts
from agent_board.board.system.files import read_bytes
from agent_board.board.system.git import worktree_of
from agent_board.board.system.worktrees import LARGEST_FILE, Change, Move, Worktree

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Edit
    from agent_board.board.view_types import ChangedFile, Changes, Status

MOST_FILES = 500  # besides those that it edited itself
MOST_LINES = 50_000  # of all patches together
_STATUSES: dict[str, Status] = {"A": "added", "D": "deleted", "R": "renamed"}
_OWN_COMMITS = ("commit:", "commit (amend)", "commit (initial)", "cherry-pick", "revert")


def changes_of(writer: DocumentWriter, row: Row, transcripts: Transcripts) -> Changes:
    return _Survey(writer, row, transcripts).changes()


class _Survey:
    def __init__(self, writer: DocumentWriter, row: Row, transcripts: Transcripts) -> None:
        self._writer, self._words, self._transcripts = writer, writer.words, transcripts
        self._session = session = session_of(row)
        self._root = os.path.realpath(worktree_of(session["cwd"])) if session["cwd"] else ""
        self._began, self._ended = _span(row, transcripts)
        self._own: dict[str, list[Edit]] = {}  # by real path
        for edit in transcripts.edits_of(session):
            self._own.setdefault(os.path.realpath(edit["path"]), []).append(edit)
        self._undone: set[str] = set()  # tracked, so as they were before unless git shows a change
        self._theirs: dict[str, str] = {}  # another session's title, by real path
        self._notes: list[str] = []
        self._files: dict[str, ChangedFile] = {}
        self._lines_left, self._others = MOST_LINES, 0

    def changes(self) -> Changes:
        words = self._words
        self._find_neighbours()
        roots = {self._root, *map(worktree_of, set(map(os.path.dirname, self._own)))}
        for root in sorted(filter(None, roots)):
            if os.path.exists(f"{root}/.git"):
                try:
                    self._add_worktree(Worktree(root))
                except BoardError as error:
                    self._notes.append(words.say("gitFailed", reason=error))
            elif root == self._root:
                self._notes.append(words["noRepository" if os.path.isdir(root) else "folderGone"])
        for path, edits in self._own.items():
            if path not in self._files:
                self._add_own_edits(path, [edit["patch"] for edit in edits])
        if self._others > MOST_FILES:
            self._notes.append(words.say("moreFiles", n=self._others - MOST_FILES))
        files = sorted(self._files.values(), key=lambda file: file["path"])
        added, removed = sum(f["added"] for f in files), sum(f["removed"] for f in files)
        key = "changedFiles" if len(files) > 1 else "changedFile" if files else "noChanges"
        return {
            "summary": words.say(key, n=len(files), added=added, removed=removed),
            "notes": list(dict.fromkeys(map(self._writer.text, self._notes))),
            "files": files,
        }

    def _find_neighbours(self) -> None:
        """The other sessions that have been in this worktree since this one began."""
        titles = []
        for row in self._writer.board.sessions().values():
            other = session_of(row)
            was_there = row.is_open or other["updated"] >= self._began
            if other is self._session or not other["cwd"] or not was_there:
                continue
            if os.path.realpath(worktree_of(other["cwd"])) == self._root:
                titles.append(row.title)
                paths = self._transcripts.edited_files(other)["paths"]
                self._theirs |= dict.fromkeys(map(os.path.realpath, paths), row.title)
        if titles:
            named = self._words["listSeparator"].join(f"“{title}”" for title in titles[:3])
            self._notes.append(self._words.say("sharedFolder", titles=named))

    def _add_worktree(self, tree: Worktree) -> None:
        head = tree.head()
        moves = tree.moves() if head else []
        base = _base(moves, self._began) if moves else head
        changes = tree.changes_since(base := base or tree.empty_tree())
        since = [move for move in moves if move.at > self._began]
        committed = tree.files_of(
            [move.commit for move in since if _is_own_commit(move) and move.at <= self._ended]
        )
        brought_in = set()  # by a pull, a merge or a checkout, which also renews their times
        arrivals = zip(since, moves[1:], strict=False)
        if any(new.commit != old.commit and not _is_own_commit(new) for new, old in arrivals):
            self._notes.append(self._words["historyMoved"])
            uncommitted = {change.path for change in tree.changes_since(head)}
            brought_in = {change.path for change in changes} - uncommitted
        elif head and not moves:
            self._notes.append(self._words["noReflog"])
        else:
            tracked = (f"{tree.root}/{path}" for path in tree.tracked()) if self._own else ()
            self._undone.update(self._own.keys() & tracked)

        def is_wanted(path: str) -> bool:
            """In a worktree that it only reached into, nothing but its own edits counts."""
            if (whole := f"{tree.root}/{path}") in self._own or tree.root != self._root:
                return whole in self._own
            is_recent = path not in brought_in and self._began <= _changed_at(whole) <= self._ended
            if not (is_recent or path in committed):
                return False
            self._others += 1
            return self._others <= MOST_FILES

        wanted = [change for change in changes if is_wanted(change.path)]
        with_lines = [c for c in wanted if c.counts and any(c.counts) and self._fits(sum(c.counts))]
        patches = tree.patches(base, with_lines)
        for change in wanted:
            self._add_change(tree.root, change, patches.get(change.path))
        for path in filter(is_wanted, tree.untracked()):
            self._add_new_file(f"{tree.root}/{path}")

    def _add_change(self, root: str, change: Change, patch: str | None) -> None:
        words, status = self._words, _STATUSES.get(change.status, "changed")
        notes = [words.say("renamedFrom", path=change.old_path)] if status == "renamed" else []
        if not change.counts:
            notes.append(words["notText"])
        elif any(change.counts) and patch is None:
            notes.append(words["tooManyLines"])
        self._add(f"{root}/{change.path}", status, change.counts or (0, 0), patch or "", notes)

    def _add_new_file(self, path: str) -> None:
        if (text := _text_of(path)) is None:
            self._add(path, "added", (0, 0), "", [self._words["notText"]])
        else:
            self._add_patch(path, "added", patch_of_file(text, "+"), [])

    def _add_own_edits(self, path: str, patches: list[str]) -> None:
        status: Status = "added" if patches[0].startswith(("@@ -0,0 ", "@@ -1,0 ")) else "changed"
        if os.path.isdir(self._root) and not os.path.lexists(path):
            status = "deleted"
        note = self._words["ownEdits" if all(patches) else "noPatchRecorded"]
        self._add_patch(path, status, "\n".join(filter(None, patches)), [note])
        if path in self._undone:
            self._files[path].update({"status": "changed", "added": 0, "removed": 0})

    def _add_patch(self, path: str, status: Status, patch: str, notes: list[str]) -> None:
        if not self._fits(sum(counts := line_counts(patch))):
            patch, notes = "", [*notes, self._words["tooManyLines"]]
        self._add(path, status, counts, patch, notes)

    def _add(
        self, path: str, status: Status, counts: tuple[int, int], patch: str, notes: list[str]
    ) -> None:
        words, is_own = self._words, path in self._own
        if title := self._theirs.get(path):
            notes.append(words.say("alsoEditedBy" if is_own else "editedBy", title=title))
        elif not is_own:
            notes.append(words["notOwnEdit"])
        elif patch and (doubt := _doubt_about(path, patch, self._own[path])):
            notes.append(words[doubt])
        if os.path.lexists(path) and _changed_at(path) > self._ended:
            notes.append(words["changedSince"])
        name = path.removeprefix(f"{self._root}/") if self._root else path
        self._files[path] = {
            "path": self._writer.text(visible(name).replace("\n", "⟨U+000A⟩")),
            "status": status,
            "added": counts[0],
            "removed": counts[1],
            "patch": readable(hide_secrets(patch, "")),
            "note": self._writer.text(" ".join(notes)),
        }

    def _fits(self, lines: int) -> bool:
        """Takes that many from the lines that are left, if there are enough."""
        if lines > self._lines_left:
            return False
        self._lines_left -= lines
        return True


def _doubt_about(path: str, patch: str, edits: list[Edit]) -> str:
    """The key of the words for why the patch may be more than those edits; "" if it is not."""
    patches = [edit["patch"] for edit in edits]
    if net_lines(patch) == net_lines("\n".join(patches)):
        return ""
    for number, edit in reversed(list(enumerate(edits))):
        if edit["content"] is not None:  # Nothing from before it is left.
            patches = patches[number + 1 :]
            made = "\n".join([patch_of_file(edit["content"], "+"), *patches])
            if net_lines(made) == net_lines(patch_of_file(_text_of(path) or "", "+")):
                return ""
            break
    return "notOnlyOwnEdits" if all(patches) else "editsLackLines"


def _span(row: Row, transcripts: Transcripts) -> tuple[float, float]:
    """From the session's first prompt to its end."""
    session = session_of(row)
    starts = transcripts.began_at(session), session.get("beganAt"), session["promptAt"]
    last_sign = max(session["updated"], (row.evidence or {}).get("activeAt", 0))
    ended = float("inf") if row.is_open else session["endedAt"] or last_sign
    return min(filter(None, (*starts, session["turnAt"]))), ended


def _base(moves: list[Move], began: float) -> str:
    """The commit that HEAD was at then; "" if there was none yet."""
    for move in moves:
        if move.at <= began:
            return move.commit
    return "" if moves[-1].reason.startswith("commit (initial)") else moves[-1].commit


def _is_own_commit(move: Move) -> bool:
    return move.reason.startswith(_OWN_COMMITS)


def _changed_at(path: str) -> float:
    """A rename counts too. For a file that is gone, it is when its folder last changed."""
    while True:
        try:
            return os.lstat(path).st_ctime
        except OSError:
            path = os.path.dirname(path)


def _text_of(path: str) -> str | None:
    """As git would store it, so a link is its target. None for a binary, large or special file."""
    try:
        about = os.lstat(path)
        if stat.S_ISLNK(about.st_mode):
            return os.readlink(path)
        is_plain = stat.S_ISREG(about.st_mode) and about.st_size <= LARGEST_FILE
        data = read_bytes(path) if is_plain else b"\0"
    except OSError:
        return None
    return None if b"\0" in data else data.decode(errors="replace")
