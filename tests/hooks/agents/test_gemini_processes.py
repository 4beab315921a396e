"""What is read from Gemini CLI's processes and files, with a shell that stands in for it."""

import json
import os
import subprocess
import time
from datetime import UTC, datetime

import psutil
import pytest

from agent_board.hooks.agents.gemini.finding import open_sessions
from agent_board.hooks.recording.recorder import record


def stamp(at):
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


class Project:
    def __init__(self, home):
        self.home, self.folder, self.processes = home, home.path / ".gemini", []
        self.chats = self.folder / "tmp/project/chats"
        self.chats.mkdir(parents=True)
        projects = {"projects": {str(home.project): "project"}}
        (self.folder / "projects.json").write_text(json.dumps(projects))

    def start(self, *options):
        command = ["gemini", "-c", "echo; read -r line", "sh", *options]
        where = {"cwd": self.home.project, "env": self.home.env, "executable": "/bin/sh"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.processes.append(subprocess.Popen(command, **where, **pipes))
        self.processes[-1].stdout.readline()
        return psutil.Process(self.processes[-1].pid)

    def chat(self, name, born, *rows):
        rows = [{"sessionId": name, "startTime": stamp(born)}, *rows]
        path = self.chats / f"session-{name}.jsonl"
        path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))
        os.utime(path, (time.time() + 1,) * 2)  # The file system's clock may lag.
        return str(path)

    def found(self):
        return [event["session"] for event in open_sessions(str(self.folder))]


@pytest.fixture
def project(home):
    made = Project(home)
    yield made
    for process in made.processes:
        process.communicate()


@pytest.mark.parametrize(
    ("born", "typed", "expected"),
    [
        ({"old": -500, "own": 2}, None, ["own"]),
        ({"own": 2, "a later run": 200}, None, ["own"]),
        ({"own": 2, "a run beside it": 3}, None, []),
        ({"own": 2, "next": 21}, "/clear", ["next"]),
        ({"own": 2, "next": 21, "a run beside it": 22}, "/clear", []),
        ({"own": 2}, "/resume", []),
        ({"own": 2}, "/chat save mine", ["own"]),
    ],
)
def test_a_session_is_found_only_where_no_other_can_be_the_one(project, born, typed, expected):
    at = project.start().create_time()
    for name, seconds in born.items():
        project.chat(name, at + seconds)
    if typed:
        entry = {"sessionId": "own", "message": typed, "timestamp": stamp(at + 20)}
        (project.chats.parent / "logs.json").write_text(json.dumps([entry]))
    assert project.found() == expected


def test_two_processes_with_a_claim_to_one_session_get_none(project):
    project.start()
    project.chat("one", project.start().create_time() + 2)
    assert project.found() == []


@pytest.mark.parametrize(
    ("options", "resumed", "expected"),
    [(["-r"], "b", ["b"]), (["--resume"], "ab", []), (["--resume=a"], "ab", ["a"])],
)
def test_a_resumed_session_is_found_by_its_id_or_its_mark(project, options, resumed, expected):
    at = project.start(*options).create_time()
    for name in "ab":
        project.chat(name, at - 500, *[{"$set": {"sessionId": name}}] * (name in resumed))
    assert project.found() == expected


@pytest.mark.parametrize("name", ["projects.json", "tmp/project/logs.json"])
@pytest.mark.parametrize("content", [b"[{", b"\xff", b"[1]", b'{"projects": []}', b"null"])
def test_a_file_that_cannot_be_understood_ties_nothing(project, name, content):
    project.chat("own", project.start().create_time() + 2)
    (project.folder / name).write_bytes(content)
    assert project.found() == []


ABORTED = {"functionResponse": {"response": {"error": "Tool call aborted"}}}


@pytest.mark.parametrize(
    ("tool", "ending", "shelf"),
    [
        ("grep_search", None, "working"),
        ("mcp_docs_build", None, "needs"),
        ("mcp_docs_build", {"status": "error", "result": [ABORTED]}, "waiting"),
    ],
)
def test_an_editors_slow_tool_is_a_card_only_if_it_may_be_asking(
    project, home, tool, ending, shelf
):
    at = time.time() - 100
    call = {"id": "c", "name": tool, "args": {}, "status": "scheduled", "timestamp": stamp(at)}
    row = {"id": "m", "type": "gemini", "content": "", "timestamp": stamp(at)}
    calls = [call, {**call, **ending}] if ending else [call]
    path = project.chat("one", at - 2, *({**row, "toolCalls": [each]} for each in calls))
    event = {"kind": "prompt", "session": "one", "text": "Build the docs", "transcript": path}
    record(home.paths, "gemini", {**event, "pid": project.start("--acp").pid}, lambda: at - 1)
    (listed,) = home.board()[shelf]
    assert listed.get("note", "").startswith("Unconfirmed") == (shelf == "needs")
