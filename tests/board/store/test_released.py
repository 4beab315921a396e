"""A data folder that release 0.1.0 wrote opens whole. Never regenerate it: add one beside it."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.editing.tidy import tidy
from agent_board.board.language import Words
from agent_board.board.reader import Reading
from agent_board.board.replies.sending import Replies
from agent_board.board.store import records
from agent_board.board.store.mailboxes import session_mailbox
from agent_board.hooks.recording.recorder import record
from agent_board.lifecycle.memory import Memory
from agent_board.setup_cmds.parts.launcher import launcher_values, read_launcher
from tests.support.sandbox import CHECKOUT

RELEASED = CHECKOUT / "tests/data/released/1"
READ_AT = 1798903200.0  # `board.json` is the document that the release gave at this time.
KINDS = {
    "progress-sessions/*.json": "session",
    "progress-requests/*.request.json": "request",
    "progress-requests/*.answers.json": "dialog-answers",
    "progress-requests/*.receipt.json": "receipt",
    "progress-requests/*.letter.json": "letter",
    "progress-inbox/*.json": "inbox-question",
    "progress-inbox/answers/*.json": "inbox-answer",
    "progress-marks.json": "marks",
    "progress-alerts.json": "alerts",
    "lifecycle/items/*.json": "item",
    "lifecycle/answers/*.json": "gate-answer",
    "lifecycle/workspaces/*.json": "workspace",
    "setup.json": "installs",
    "unreachable/*.json": "outage",
    "page/*.json": "page",
}


@pytest.fixture
def data(home, monkeypatch):
    """The release's files, in this home and with this install's Python."""
    data = Path(home.paths.data)
    shutil.copytree(RELEASED / "data", data)
    configs = {
        "codex-hooks.json": ".codex/hooks.json",
        "claude-settings.json": ".claude/settings.json",
        "config.toml": home.paths.settings,
        "data/setup.json": home.paths.install_record,
    }
    for name, place in configs.items():
        (home.path / place).parent.mkdir(parents=True, exist_ok=True)
        text = (RELEASED / name).read_text()
        (home.path / place).write_text(text.replace("/home/dev", str(home.path)))
    launcher = (data / "launcher").read_text()
    old, new = read_launcher(launcher), launcher_values(home.paths)
    # The libraries' folder is the start of the package's, which an editable install moves.
    for name, value in sorted(new.items(), key=lambda item: item[0] != "package"):
        launcher = launcher.replace(old[name].strip("[']"), value.strip("[']"))
    (data / "launcher").write_text(launcher)
    (data / "launcher").chmod(0o700)
    monkeypatch.setenv("TZ", "UTC")
    time.tzset()
    yield data
    monkeypatch.undo()
    time.tzset()


def reading(home):
    return Reading(home.paths, Words("en"), lambda _: {}, READ_AT)


def test_the_board_reads_as_the_release_read_it(home, data):
    expected, document = (
        json.loads((RELEASED / "board.json").read_text()),
        reading(home).document(90),
    )
    (notice,) = document.pop("notices")
    assert notice.endswith(expected.pop("notices")[0].partition("failure: ")[2])
    # The release said a stepless task's title twice.
    expected["doneToday"][-1] = expected["doneToday"][-1].removesuffix(": Pay the rent")
    assert document == expected


def test_every_record_opens_with_all_that_it_held(data):
    found = {path: kind for pattern, kind in KINDS.items() for path in data.glob(pattern)}
    assert set(found) == set(data.rglob("*.json"))
    for path, kind in found.items():
        held, opened = json.loads(path.read_text()), records.read_record(kind, str(path))
        assert held.pop("version") == 1
        held.pop("seal", None)
        assert json.loads(json.dumps({name: opened[name] for name in held})) == held
        if kind == "workspace":
            assert Memory.model_validate(opened).model_dump(mode="json", exclude_unset=True) == held


def test_replies_that_were_on_their_way_still_are(home, data):
    replies = Replies(home.paths, {}, Words("en"))
    statuses = {card.text: replies.status(card) for card in reading(home).board.cards}
    assert (statuses["Which database?"]["state"], statuses["Which database?"]["choices"]) == (
        "kept",
        [1],
    )
    assert statuses["Which currency?"]["state"] in ("sent", "unknown")
    (letter,) = session_mailbox(home.paths, "codex.step", 0).letters().values()
    assert letter["message"].endswith("Euro")


def test_writing_to_it_doubles_and_loses_nothing(home, data):
    before = reading(home).document(90)
    report = {"kind": "report", "session": "working", "title": "Translate the shop"}
    record(home.paths, "claude", report | {"context": "For the summer"}, lambda: READ_AT)
    tidy(home.paths, READ_AT)
    after = reading(home).document(90)
    assert (after["counts"], after["finished"]) == (before["counts"], before["finished"])
    assert home.progress.read_text().count("Extract `__init__` strings") == 1


def test_its_launcher_runs_a_hook_and_the_mcp_server(home, data):
    def launch(*args, stdin):
        options = {"env": home.env, "capture_output": True, "text": True, "timeout": 60}
        return subprocess.run([data / "launcher", *args], input=json.dumps(stdin) + "\n", **options)

    prompt = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": "new",
        "prompt": "Paint the shed",
    }
    launch("--codex-event", stdin=prompt)
    assert "Paint the shed" in [row["title"] for row in home.board()["working"]]
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    answer = json.loads(launch("--mcp", "--agent", "codex", stdin=request).stdout)
    assert answer["result"]["serverInfo"]["name"] == "agent-board"


def test_a_record_from_a_later_release_is_refused_by_its_own_kinds_version():
    assert records.parse_record("marks", b'{"version": 1, "marked": []}', "path")
    with pytest.raises(BoardError, match="damaged at sender"):
        records.parse_record("receipt", b'{"version": 2, "state": "sent"}', "path")
    with pytest.raises(records.NewerRecordError):
        records.parse_record("session", b'{"version": 2}', "path")
