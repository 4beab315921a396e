"""Real transcripts of Gemini CLI and Copilot CLI, as records and on the board."""

import json
import os
from itertools import groupby
from pathlib import Path

import pytest

from agent_board.board.core.times import parse_time
from agent_board.hooks.agents.copilot.finding import open_sessions
from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.transcripts import records_from
from agent_board.hooks.recording.recorder import record
from tests.support.drive import board_at
from tests.support.installed import DATA, outline

AGENTS = ("gemini", "copilot")
TURNS = "question-error-interrupt"


def sample(agent, name):
    return DATA / "transcripts" / agent / f"{name}.jsonl"


def records(agent, name):
    found = records_from(registry.transcript_of(agent), str(sample(agent, name)))
    return [each for each, _ in found]


class Unhooked:
    """A session of which hooks told only the first prompt."""

    def __init__(self, home, agent, name):
        self.home, self.path = home, home.path / "events.jsonl"
        self.lines = sample(agent, name).read_text().splitlines(keepends=True)
        self.began = records(agent, name)[0]["at"] - 0.01
        event = {"kind": "prompt", "session": "one", "text": "Fix the date parser"}
        event |= {"cwd": str(home.project), "transcript": str(self.path)}
        record(home.paths, agent, event, lambda: self.began)

    def board_with(self, lines):
        self.path.write_text("".join(lines))
        os.utime(self.path, (self.began + 30,) * 2)
        return board_at(self.home, self.began + 60)

    def until(self, text):
        return self.lines[: next(i for i, line in enumerate(self.lines) if text in line) + 1]


@pytest.mark.parametrize("agent", AGENTS)
def test_both_agents_give_the_same_records_for_the_same_turns(agent):
    found = records(agent, TURNS)
    said = [
        (each["kind"], each.get("path") or each.get("text") or each.get("failed"))
        for each in found
        if each["kind"] != "usage"
    ]
    assert said == [
        ("prompt", "Fix the date parser"),
        ("call", "false"),
        ("result", True),
        ("call", "/home/dev/project/c.txt"),
        ("result", False),
        ("edit", "/home/dev/project/c.txt"),
        ("message", "Which date format should I keep?"),
        ("turn_end", "Which date format should I keep?"),
        ("prompt", "Keep both"),
        ("error", "400 " * (agent == "copilot") + "The model is gone"),
        ("prompt", "Try again"),
        ("call", "touch began; sleep 600"),
        ("interrupt", None),
    ]
    tokens = {"input": 100, "output": 10, "cacheRead": 0, "cacheCreation": 0}
    assert [each["tokens"] for each in found if each["kind"] == "usage"] == [tokens] * 4


@pytest.mark.parametrize(
    ("agent", "name", "expected"),
    [
        ("gemini", TURNS, "W ? ! W w"),  # Its prompts count once they are answered.
        ("gemini", "sent-on-and-refused", "W w W w"),
        ("gemini", "acp", "W w"),
        ("copilot", TURNS, "W ? W ! W w"),
        ("copilot", "sent-on-and-refused", "W w W ? w"),
    ],
)
def test_the_transcript_alone_keeps_the_board_true_row_by_row(home, agent, name, expected):
    session = Unhooked(home, agent, name)
    first = len(session.until('"Fix '))
    ends = range(first, len(session.lines) + 1)
    boards = (outline(session.board_with(session.lines[:end])) for end in ends)
    assert " ".join(board for board, _ in groupby(boards)) == expected


@pytest.mark.parametrize(("last", "expected"), [("Which date", "?"), ("Request cancelled", "w")])
def test_a_prompt_that_gemini_writes_again_as_it_compresses_begins_no_turn(home, last, expected):
    session = Unhooked(home, "gemini", TURNS)
    again = {**json.loads(session.until('"Fix ')[-1]), "timestamp": "2027-01-02T16:16:50Z"}
    assert parse_time(again["timestamp"]) > records("gemini", TURNS)[-1]["at"]
    assert outline(session.board_with([*session.until(last), json.dumps(again)])) == expected


def test_a_copilot_lock_whose_pid_is_not_copilots_is_no_open_session(home):
    folder = Path(home.path, ".copilot/session-state/one")
    folder.mkdir(parents=True)
    (folder / "workspace.yaml").write_text(f"id: one\ncwd: {home.project}\n")
    for pid in (os.getpid(), "x"):
        (folder / f"inuse.{pid}.lock").touch()
    assert list(open_sessions(str(home.path / ".copilot"))) == []
