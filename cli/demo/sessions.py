"""The demo's sessions. They are recorded as hooks would, and their transcripts stay in memory."""

import os
import uuid
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from agent_board.board.core.diffs import patch_between
from agent_board.board.core.shapes import Edit, EditedFiles, PastTurn, Session, Turn
from agent_board.board.system import programs
from agent_board.board.system.paths import Paths
from agent_board.hooks.recording.event import Event
from agent_board.hooks.recording.recorder import record

_ENDINGS: dict[str, Turn] = {"turn_end": "ended", "interrupt": "interrupted", "fail": "failed"}


class Played(NamedTuple):
    sample: dict[str, Any]
    folder: str
    at: float


class SampleSessions:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self.played: dict[str, Played] = {}  # by session id
        self.turns: dict[str, list[PastTurn]] = defaultdict(list)  # by session id, oldest first
        self.edits: dict[str, list[Edit]] = defaultdict(list)

    def play(self, sample: dict[str, Any], at: float) -> None:
        """A sample's `edit` events replace text in one of its `files`.

        No hook has told the board of one that `isPast`.
        """
        checkout = Path(self._paths.data, sample["branch"], sample["project"])
        if not checkout.exists():
            _check_out(checkout, sample["branch"], sample.get("files", {}), at - 1)
        origin = {"session": str(uuid.uuid4()), "cwd": str(checkout), "pid": os.getpid()}
        self.played[str(origin["session"])] = Played(sample, str(checkout), at)
        for event in sample["events"]:
            if event["kind"] == "edit":
                path = checkout / event["path"]
                text = path.read_text().replace(event["old"], event["new"])
                self.edit(str(origin["session"]), path, text, at)
            else:
                self.record(sample["agent"], event | origin, lambda: at)

    def record(self, agent: str, event: Event, clock: Callable[[], float]) -> None:
        turns, text = self.turns[event["session"]], event.get("text", "")
        if event["kind"] == "prompt":
            turns.append(_new_turn(text, clock(), is_first=not turns))
        elif ending := _ENDINGS.get(event["kind"]):
            turns[-1].update({"ending": ending, "at": clock()})
            turns[-1].update({"error": text} if ending == "failed" else {"message": text})
        played = self.played.get(event["session"])  # None for one that a hook has added
        if not (played and played.sample.get("isPast")):
            record(self._paths, agent, event, clock=clock)

    def edit(self, session_id: str, path: Path, text: str, at: float) -> None:
        patch = patch_between(path.read_text(), text)
        path.write_text(text)
        self.edits[session_id].append(
            {"path": str(path), "patch": patch, "content": None, "at": at}
        )

    def turns_of(self, session: Session, count: int) -> list[PastTurn]:
        return [turn.copy() for turn in self.turns[session["id"]][::-1][:count]]

    def edits_of(self, session: Session) -> list[Edit]:
        return self.edits[session["id"]]

    def edited_files(self, session: Session, known: EditedFiles | None = None) -> EditedFiles:
        paths = list({edit["path"] for edit in self.edits_of(session)})
        return {"paths": paths, "isAll": True, "size": 0, "at": 0}

    def began_at(self, session: Session) -> float | None:
        return None


def _new_turn(prompt: str, at: float, *, is_first: bool) -> PastTurn:
    return {
        "prompt": prompt,
        "message": "",
        "at": at,
        "unprompted": False,
        "ending": "running",
        "error": "",
        "isFirst": is_first,
    }


def _check_out(folder: Path, branch: str, files: dict[str, list[str]], at: float) -> None:
    for name in ("objects", "refs"):
        (folder / ".git" / name).mkdir(parents=True)
    (folder / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")
    for name, lines in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("".join(f"{line}\n" for line in lines))
        os.utime(folder / name, (at, at))  # Or a request would seem older than its file.
    # None of the user's git settings apply, so nothing is signed and no hook runs.
    env = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1"}
    for role in ("AUTHOR", "COMMITTER"):
        about = {"NAME": "demo", "EMAIL": "demo@example.com", "DATE": f"{int(at)} +0000"}
        env |= {f"GIT_{role}_{name}": value for name, value in about.items()}
    for step in (["add", "."], ["commit", "--message=Start"]) if files else ():
        with suppress(OSError):  # Without git, a session's diff says so.
            programs.run_for_bytes(["git", "-C", str(folder), *step], 30, env)
