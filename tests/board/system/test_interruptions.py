"""Installed commands are killed, or find the disk full, at seeded random system calls.

AGENT_BOARD_TEST_KILLS=1000 makes it a long run.
"""

import fcntl
import itertools
import time
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from agent_board.board.core.times import DAY
from agent_board.hooks.recording.recorder import record
from tests.support.drive import board_after, journal, titles
from tests.support.faults.injection import DISK_FULL, KILL, Saboteur
from tests.support.faults.killing import KILLS
from tests.support.installed import Installed
from tests.support.sandbox import PROGRAM
from tests.support.setup import CODEX_CONFIG, CODEX_HOOKS, group, save, users_files

# Of every hundred kills, most fall on one board and the rest on one setup.
ROUNDS = [(KILL, seed) for seed in range(-(-KILLS // 100))] + [(DISK_FULL, 0)]
BOARD_STRIKES = {KILL: 94, DISK_FULL: 25}
SETUP_STRIKES = {KILL: 6, DISK_FULL: 3}
HAND_WRITTEN = (
    "# 我的 board\r\n\r\n## Home\r\n\r\n### Paint\r\n* [ ] Buy brushes  \r\n\r\nProse.\r\n"
)


class Day:
    """Work on one board, with a record of what was tried and of what was acknowledged."""

    def __init__(self, home, fault, random):
        self.home, self.random = home, random
        self.hooks = Installed(home, "codex")
        self.saboteur = Saboteur(home, fault, random)
        self.numbers = itertools.count(1)
        self.tried, self.acknowledged = Counter(), Counter()  # steps done, by task
        self.added, self.ticked, self.old = [], [], []
        home.write_progress(HAND_WRITTEN)

    def command(self, *args, stdin=""):
        done, _ = self.saboteur.run([PROGRAM, *args], stdin)
        assert "Traceback" not in done.stderr
        return done.returncode == 0

    def hook(self, session, name, **fields):
        payload = {"hook_event_name": name, "session_id": session, "cwd": "/app", **fields}
        for command in self.hooks.commands(payload):
            done, struck = self.saboteur.run(["/bin/sh", "-c", command], payload, usual_calls=2)
            assert done.returncode in (0, -9)  # The shell itself may be what was killed.
            assert done.stdout + done.stderr == ""
            if struck:
                return False
        return True

    def next_steps(self, task):
        self.tried[task] += 1
        return [f"Step {number}" for number in range(self.tried[task])]

    def report(self):
        task = self.random.choice(["Reported one", "Reported two"])
        steps = [*(f"- [x] {text}" for text in self.next_steps(task)), "- [ ] Last"]
        report = {"title": task, "project": "app", "steps": steps}
        if self.command("--codex-report", "--session", task[-3:], stdin=report):
            self.acknowledged[task] = self.tried[task]

    def plan(self):
        task = self.random.choice(["Planned one", "Planned two"])
        if self.hook(task, "UserPromptSubmit", prompt=task):
            plan = [{"step": text, "status": "completed"} for text in self.next_steps(task)]
            given = {"plan": [*plan, {"step": "Last", "status": "pending"}]}
            if self.hook(task, "PostToolUse", tool_name="update_plan", tool_input=given):
                self.acknowledged[task] = self.tried[task]

    def ask(self):
        command = f"make {next(self.numbers)}"
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        for name, is_open in (("PermissionRequest", True), ("PostToolUse", False)):
            if self.hook("asking", name, **call):
                cards = [card["text"] for card in board_after(self.home, 0)["needs"]]
                assert cards.count(f"Allow Bash? {command}") == is_open

    def add_and_tick(self):
        title = f"Errand {next(self.numbers)}."
        if self.command("add", title):
            self.added.append(title)
            if self.command("tick", title):
                self.ticked.append(title)

    def put_right(self):
        """However far a killed command got, the task ends up on the board, and only there."""
        title = f"Chore {next(self.numbers)}."
        self.home.call("add", title)
        self.added.append(title)
        if self.command("remove", title):
            self.command(*self.random.choice([("undo",), ("restore", title)]))
        self.home.call("--tidy")
        if title not in self.home.progress.read_text():
            self.home.call("restore", title)
        assert "Chore" not in self.home.call("restore").stdout

    def tidy(self):
        """Old work also makes the next writer, which may be a hook, tidy by itself."""
        title = f"Old job {next(self.numbers)}."
        self.old.append(title)
        report = {"title": title, "project": "app", "steps": [{"status": "done", "text": "Once"}]}
        event = {"kind": "report", "session": title, **report}
        record(self.home.paths, "codex", event, clock=lambda: time.time() - 9 * DAY)
        if self.random.random() < 0.7 and self.command("--tidy"):
            assert title not in self.home.progress.read_text()

    def check(self):
        """Returns how many steps each agent's open task has done."""
        board = board_after(self.home, 0, days=30)
        assert [each for each in board["notices"] if "No space left" not in each] == []
        assert self.home.progress.read_bytes().startswith(HAND_WRITTEN.encode())
        listed = Counter(titles(board["working"] + board["waiting"] + board["finished"]))
        assert set(listed.values()) == {1}
        assert listed.keys() >= {*self.added, *self.old, *self.acknowledged}
        assert set(titles(board["finished"])) >= {*self.ticked, *self.old}
        done = {row["title"]: row["done"] for row in board["working"] + board["waiting"]}
        for task, tried in self.tried.items():
            assert self.acknowledged[task] <= done.get(task, 0) <= tried
        for lock in Path(self.home.paths.sessions).glob("*.lock"):
            with lock.open() as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return {task: done.get(task, 0) for task in self.tried}


@pytest.mark.parametrize(("fault", "seed"), ROUNDS)
def test_nothing_is_torn_doubled_or_lost_once_acknowledged(home, fault, seed):
    day = Day(home, fault, Random(seed))
    while day.saboteur.strikes < BOARD_STRIKES[fault]:
        work = day.report, day.plan, day.ask, day.add_and_tick, day.put_right, day.tidy
        day.random.choice(work)()
        day.check()
    home.call("--tidy")

    done, lines = day.check(), journal(home)
    steps = [f"app · {task} · Step {number}" for task in done for number in range(done[task])]
    steps += [f"app · {title} · Once" for title in day.old]
    assert Counter(line for line in lines if line.startswith("app")) == Counter(steps)
    assert all(lines.count(f"project · {title} · {title}") == 1 for title in day.ticked)
    progress = home.progress.read_text()
    assert progress.count("- [x] Step") == sum(done.values())
    assert "Old job" not in progress
    archives = "".join(path.read_text() for path in home.progress.parent.glob("*-archive-*.md"))
    assert all(archives.count(f"### {title}") == 1 for title in day.old)


@pytest.mark.parametrize(("fault", "seed"), ROUNDS)
def test_an_interrupted_setup_tears_no_file_and_can_be_finished_or_removed(home, fault, seed):
    random = Random(seed)
    flags = {"install": ["codex", "--trust"], "remove": ["--remove"]}
    save(home, CODEX_HOOKS, {"hooks": {"Stop": [group("say done")]}})
    save(home, CODEX_CONFIG, '# Mine\r\nmodel = "x"')
    states = {"remove": users_files(home)}
    home.call("setup", *flags["install"])
    states["install"] = users_files(home)

    saboteur, state = Saboteur(home, fault, random), "install"
    while saboteur.strikes < SETUP_STRIKES[fault]:
        aim = "remove" if state == "install" else "install"
        done, _ = saboteur.run([PROGRAM, "setup", *flags[aim]], usual_calls=5)
        assert "Traceback" not in done.stderr
        found = users_files(home)
        for name in states["install"]:
            assert found.get(name) in (states["install"][name], states["remove"].get(name))
        state = random.choice(list(flags))
        home.call("setup", *flags[state])
        assert users_files(home) == states[state]
