"""Seeded boards of any size, made by the real reducer and renderer."""

import os
import random
import subprocess
import time
from pathlib import Path

from agent_board.board.core.sessions import name_of
from agent_board.board.core.shapes import EditedFiles, Session
from agent_board.board.core.times import DAY, local_date
from agent_board.board.markdown.blocks import render_session
from agent_board.board.markdown.journal_lines import journal_line
from agent_board.board.markdown.progress import Progress
from agent_board.board.store.journal import append_journal
from agent_board.board.store.sidecars import Sidecar, new_session, read_sessions
from agent_board.board.system.processes import describe
from agent_board.hooks.agents.shared.past import edited_files
from agent_board.hooks.recording.event import Event
from agent_board.hooks.recording.reducer import reduce
from tests.support.sandbox import Home
from tests.support.transcripts import dated, lines_of, rows_of

ENGLISH = "fix add move the cache key parser token retry for login export tests api/v2 in docs: CI"
CHINESE = "修正 新增 快取 登入 匯出 測試 文件 解析器 重試 訂單 報表 權限 設定 的 並 ，"


class Filler:
    def __init__(self, home: Home, *, chinese: bool = False) -> None:
        self._home = home
        self._chinese = chinese
        self._random = random.Random(7)
        self._now = time.time()

    def text(self, words: int) -> str:
        if self._chinese:
            return "".join(self._random.choices(CHINESE.split(), k=words * 8))
        return " ".join(self._random.choices(ENGLISH.split(), k=words)).capitalize()

    def sessions(self, count: int, live: int = 20) -> None:
        """One task of five steps each. The first `live` run now; the rest ended this week."""
        progress = Progress("")
        for number in range(count):
            session = self._session(number, live=number < live)
            Sidecar(self._home.paths, name_of(session)).save(session)
            render_session(progress, session)
        self._home.write_progress(progress.text())
        self._mark_tidy()

    def transcripts(self, megabytes: int) -> None:
        """For each session, one that agrees with its hooks and was written to since they ran."""
        shared: dict[tuple[str, str], Path] = {}
        noted: dict[Path, EditedFiles] = {}
        for session in read_sessions(self._home.paths)[0]:
            agent, turn, path = session["agent"], session["turn"], Path(session["transcript"])
            path.parent.mkdir(parents=True, exist_ok=True)
            if (first := shared.setdefault((agent, turn), path)) != path:
                path.hardlink_to(first)
            else:
                rows = rows_of(agent, "whole-turn")
                past = lines_of(dated(rows, self._now - DAY)) * 64
                # A turn in progress has made twenty calls, and waits for the result of one more.
                current = dated(rows[3:5] * 20 + rows[1:2], self._now) if turn == "running" else []
                with path.open("wb") as file:
                    file.writelines([past] * (megabytes * 1_000_000 // len(past)))
                    file.flush()
                    noted[first] = edited_files(session)  # as its last turn's hook did
                    file.write(lines_of(current))
            Sidecar(self._home.paths, name_of(session)).save({**session, "edited": noted[first]})

    def written_tasks(self, count: int, repositories: int = 0) -> None:
        """Hand-kept tasks and other programs' blocks, by turns, added to the progress file."""
        folders = [self._worktree(number) for number in range(repositories)]
        lines = []
        for number in range(count):
            if number % 50 == 0:
                lines.append(f"\n## project-{number // 50}")
            task = [f"### {self.text(6)} {number}", f"> {self.text(10)}"]
            task += [f"- [{mark}] {self.text(5)}" for mark in self._random.choices("xx~ ", k=5)]
            if number % 2:
                at = time.gmtime(self._now - self._random.uniform(0, 6 * DAY))
                marker = f"session={number:08x} updated={time.strftime('%Y-%m-%dT%H:%M:%SZ', at)}"
                marker += f" dir={folders[number // 2 % repositories]}" if folders else ""
                task = [f"<!-- auto {marker} -->", *task, f"<!-- /auto session={number:08x} -->"]
            lines += ["", *task]
        before = self._home.progress.read_text() if self._home.progress.exists() else ""
        self._home.write_progress(before + "\n".join(lines) + "\n")
        self._mark_tidy()

    def journal(self, count: int, days: int) -> None:
        lines = []
        for task in range(count // 5):
            at, title = self._now - days * DAY * (1 - task * 5 / count), f"{self.text(6)} {task}"
            lines += [
                journal_line(at, f"project-{task % 40}", title, self.text(5)) for _ in range(5)
            ]
        append_journal(self._home.paths, lines, again=False)

    def _session(self, number: int, *, live: bool) -> Session:
        at = self._now - self._random.uniform(0, 1500 if live else 6 * DAY)
        session = new_session(("codex", "claude")[number % 2], f"{number:036x}", at)
        session["cwd"], session["project"] = str(self._home.project), f"project-{number % 40}"
        session["process"] = describe(os.getpid())
        session["transcript"] = str(self._home.path / f"transcripts/a/b/{number}.jsonl")
        statuses = self._random.choices(("done", "done", "doing", "todo"), k=5)
        events: list[Event] = [
            {"kind": "prompt", "text": f"{self.text(12)} {number}"},
            {"kind": "plan", "steps": [{"status": s, "text": self.text(5)} for s in statuses]},
        ]
        if number % 3 or not live:
            asks = live and number % 5 == 0
            events.append(
                {"kind": "turn_end", "text": "Which one?" if asks else f"{self.text(40)}."}
            )
        if not live:
            events.append({"kind": "end", "deliberate": True})
        for event in events:
            reduce(session, {**event, "id": f"{number:016x}"}, at, str(self._home.path))
        session["unjournaled"] = []
        return session

    def _worktree(self, number: int) -> Path:
        repository = self._home.path / f"code/repository-{number}"
        git = ["git", "-c", "user.name=x", "-c", "user.email=x@example.com", "-C", str(repository)]
        repository.mkdir(parents=True)
        for args in (["init"], ["commit", "--allow-empty", "-m", "x"], ["worktree", "add", "tree"]):
            subprocess.run([*git, *args], env=self._home.env, check=True, capture_output=True)
        return repository / "tree"

    def _mark_tidy(self) -> None:
        marker = Path(self._home.paths.sessions, "tidied")
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.write_text(local_date(self._now))
