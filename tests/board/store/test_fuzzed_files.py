"""One damaged file costs a notice at most: the rest of the board is read, written and tidied."""

import json
import shutil
import time
import tomllib
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import DAY, local_date
from agent_board.board.editing.tidy import tidy
from agent_board.board.language import Words
from agent_board.board.listing import listing_of
from agent_board.board.reader import Reading
from agent_board.board.store.inbox import put_question
from agent_board.board.store.marks import change_marks, read_marks
from agent_board.board.store.settings import read_settings
from agent_board.board.store.sidecars import read_sessions
from agent_board.board.views.text import TextBoard
from agent_board.hooks.agents.shared.catching_up import observe
from agent_board.hooks.recording.recorder import record
from agent_board.setup_cmds.editing.json_text import JsonText
from agent_board.setup_cmds.editing.toml_text import TomlText
from tests.support.board import items
from tests.support.board.live import write_settings
from tests.support.drive import titles
from tests.support.faults.mutations import fresh_home, mutated_bytes, mutated_json

NOW = 1_800_000_000
QUESTION = {"text": "Which?", "note": "Either works", "options": ["This", "That"]}


def work(home, session, days_ago, status, *more):
    steps = [{"status": "done", "text": "Build"}, {"status": status, "text": "Upload"}]
    for event in ({"kind": "prompt", "text": session}, {"kind": "plan", "steps": steps}, *more):
        origin = {"session": session, "cwd": "/app"}
        record(home.paths, "codex", {**origin, **event}, clock=lambda: NOW - days_ago * DAY)


@pytest.fixture(scope="module")
def sample():
    """A data folder with every kind of file."""
    with fresh_home() as home:
        work(home, "archived", 10, "done", {"kind": "end"})
        work(home, "finished", 1, "done", {"kind": "end"})
        work(home, "bystander", 0, "doing")
        ask = {"kind": "ask", "request": "permission", "questions": [QUESTION], "pid": 1}
        work(home, "asking", 0, "waiting", ask)
        put_question(home.paths, QUESTION, "cron", "app", NOW)
        items.post(home, "gate", steps=[{"status": "waiting", "text": "Approve"}], updated=NOW)
        change_marks(home.paths, add=["read"])
        yield home.progress.parent


@contextmanager
def copy_of(sample, pattern):
    with fresh_home() as home:
        shutil.copytree(sample, home.progress.parent)
        yield home, max(home.progress.parent.glob(pattern))


def check_the_rest(home):
    reading = Reading(home.paths, Words("en"), observe, NOW)
    document = reading.document(90)
    assert "bystander" in titles(document["working"])
    json.dumps(document, ensure_ascii=False, allow_nan=False).encode()
    TextBoard(Words("en"), width=80, colour=False).add_listing(listing_of(reading.writer), None)
    work(home, "newcomer", 0, "doing")
    with suppress(BoardError):  # It refuses to rewrite an archive that is not UTF-8.
        tidy(home.paths, NOW + 9 * DAY)


RECORDS = ["*-sessions/*asking.json", "*-sessions/*finished.json", "*-inbox/*", "*-marks.json"]
RECORDS += ["lifecycle/items/*.json"]


@given(st.sampled_from(RECORDS), st.data())
def test_a_record_with_any_value_in_any_field(sample, pattern, data):
    with copy_of(sample, pattern) as (home, path):
        path.write_text(json.dumps(data.draw(mutated_json(json.loads(path.read_text())))))
        check_the_rest(home)


@pytest.mark.parametrize("field", ["title", "steps", "updated"])
def test_a_lifecycle_item_without_a_value_costs_only_itself(sample, field):
    with copy_of(sample, RECORDS[-1]) as (home, path):
        path.write_text(json.dumps(json.loads(path.read_text()) | {field: None}))
        check_the_rest(home)


@given(st.sampled_from(["*-journal-*", "*-archive-*", "*-inbox/*"]), st.data())
def test_a_file_with_damaged_bytes(sample, pattern, data):
    with copy_of(sample, pattern) as (home, path):
        path.write_bytes(data.draw(mutated_bytes(path.read_bytes())))
        check_the_rest(home)


@given(mutated_bytes(b'lang = "zh-TW"\nreplies = false\nremotes = ["a", "b"]  # Mine\n'))
def test_damaged_settings_are_read_or_refused_by_name(content):
    with fresh_home() as home:
        (path := home.path / "config.toml").write_bytes(content)
        try:
            outcome = read_settings(str(path))
        except BoardError as error:
            outcome = str(error)
    if isinstance(outcome, str):
        assert "config.toml" in outcome
    else:
        assert outcome == tomllib.loads(content.decode("utf-8-sig"))


JSON = b'{\r\n\t"a": [1.5, "}\\"", {}],\r\n\t"hooks": {"Stop": [{"x": null}], "Other": []}\r\n}'
TOML = b'''# Mine
model = "x"
notes = """
[servers.ours]
"""
inline = { a = 1 }

[servers.docs]  # Why
args = [
  ["a"],
]
dotted.key = 1979-05-27

[[servers.docs.list]]
on = true
# The end
'''


@given(mutated_bytes(JSON))
def test_damaged_json_is_refused_or_given_back_byte_for_byte(content):
    text = content.decode(errors="ignore")
    with suppress(BoardError):
        document = JsonText(text, "file", {})
        document.put(("servers", "ours"), {"command": "x"})
        document.append(("hooks", "Stop"), "ours")
        stop = json.loads(document.text.removeprefix("\ufeff"))["hooks"]["Stop"]
        assert stop[-1] == "ours"
        document.delete(("hooks", "Stop", len(stop) - 1))
        document.delete(("servers", "ours"))
        assert document.text == text


@given(mutated_bytes(TOML))
def test_damaged_toml_is_refused_or_given_back_byte_for_byte(content):
    text = content.decode(errors="ignore")
    with suppress(BoardError):
        document = TomlText(text, "file")
        if not document.get(("servers", "ours")):
            document.update(("servers", "ours"), {"command": "x"})
            document = TomlText(document.text, "file")
            assert document.get(("servers", "ours")) == {"command": "x"}
            document.delete(("servers", "ours"))
            assert document.text == text


def test_a_typo_in_another_setting_lets_no_ignored_folder_in(home):
    write_settings(home, 'ignore = ["/app"]\nlanguage = "en"')
    work(home, "private", 0, "doing")
    assert read_sessions(home.paths)[0] == []


def test_an_ignored_session_stays_off_the_board_when_its_shell_leaves_the_folder(home):
    write_settings(home, 'ignore = ["/app"]')
    work(home, "private", 0, "doing", {"kind": "prompt", "text": "Go on", "cwd": "/tmp"})
    assert read_sessions(home.paths)[0] == []


@pytest.mark.parametrize(
    ("before", "broken"),
    [
        ("", 'ignore = ["/app]'),
        ("", 'ignore = "/app"'),
        ("", 'ignores = ["/app"]'),
        ("", 'lang = "en\nignore = [\n  "/x",\n  "/app",\n]'),
        ('ignore = ["/app"]', "ign"),
    ],
)
def test_settings_that_are_half_saved_let_no_ignored_folder_in(home, before, broken):
    for text in (before, broken):
        write_settings(home, text)
        if text:
            work(home, "private", 0, "doing")
    record(home.paths, "claude", {"kind": "prompt", "session": "open", "cwd": "/b", "text": "Go"})
    assert [each["id"] for each in read_sessions(home.paths)[0]] == ["open"]
    write_settings(home, "")
    work(home, "private", 0, "doing")
    assert "private" in [each["id"] for each in read_sessions(home.paths)[0]]


@pytest.mark.parametrize(("old", "new"), [('"codex"', '"codx"'), ('"id":"one"', '"id":"on"')])
def test_a_sidecar_that_names_another_session_is_a_notice(home, old, new):
    work(home, "one", 0, "waiting")
    path = Path(home.paths.sessions, "codex.one.json")
    path.write_text(path.read_text().replace(old, new))
    assert read_sessions(home.paths) == ([], [path.name])


@pytest.mark.parametrize("damaged", ["{", '{"version":1,"markd":[]}', '{"version":1,"marked":"a"}'])
def test_damaged_marks_are_a_notice_and_are_kept(home, damaged):
    change_marks(home.paths, add=["first"])
    Path(home.paths.marks).write_text(damaged)
    assert "progress-marks.json" in home.board()["notices"][0]
    change_marks(home.paths, add=["second"])
    assert read_marks(home.paths) == {"second"}
    assert Path(f"{home.paths.marks}.damaged").read_text() == damaged


def test_a_journal_line_may_have_no_break_spaces(home):
    line = f"- {local_date(time.time())} 00:00 · app · Login · Ship".replace(" ", "\xa0")
    home.write_progress("")
    Path(home.paths.month_file("journal", line[2:12])).write_text(line)
    assert home.board()["doneToday"] == ["app · Login: Ship"]
