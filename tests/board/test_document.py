"""The JSON document, rule by rule."""

import json
import shutil
import sys
import time
from datetime import datetime

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.board.core.times import DAY, HOUR, MINUTE, utc_text
from agent_board.board.document import board_document
from agent_board.board.language import LANGUAGES, Words
from agent_board.board.markdown.progress import Progress
from agent_board.board.schema import json_schema
from agent_board.board.snapshot import Group, Snapshot
from tests.support.board.generated import progress_files
from tests.support.drive import Session, board_at, titles
from tests.support.installed import DATA
from tests.support.sandbox import CHECKOUT

NOW = datetime.fromisoformat("2026-03-10T12:00Z").timestamp()
VALIDATOR = jsonschema.Draft202012Validator(json_schema())


@pytest.fixture(autouse=True)
def _in_utc(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


def sample(home, name, **options):
    shutil.copytree(DATA / "boards" / name, home.progress.parent, dirs_exist_ok=True)
    board = board_at(home, NOW, **options)
    VALIDATOR.validate(board)
    return board


def document(text, lang="en", home="/home/dev", group=None):
    return board_document(Snapshot(Progress(text)), [], [], Words(lang), home, False, NOW, group)


def block(title, *lines, ago=0, state="waiting", more=""):
    marker = f"session=a1 agent=codex state={state} updated={utc_text(NOW - ago)} {more}"
    return "\n".join(
        [f"<!-- auto {marker} -->", f"### {title}", *lines, "<!-- /auto session=a1 -->\n"]
    )


def test_a_typical_board_field_by_field(home):
    assert sample(home, "01-typical") == {
        "schemaVersion": 1,
        "generatedAt": "2026-03-10T12:00:00.000Z",
        "lang": "en",
        "counts": {
            "needs": 1,
            "questions": 1,
            "stuck": 0,
            "working": 1,
            "waiting": 1,
            "stopped": 0,
            "doneRecently": 1,
        },
        "needs": [
            {
                "kind": "question",
                "agent": "codex",
                "project": "tide-tables",
                "task": "Draw the monthly chart",
                "text": "Chart units",
                "note": "metres or feet?",
                "options": [],
                "askedAt": "2026-03-10T11:20:00.000Z",
                "age": "40 min ago",
            }
        ],
        "working": [
            {
                "agent": "claude",
                "project": "tide-tables",
                "title": "Import the harbour readings",
                "step": "Handle gaps in the data",
                "done": 2,
                "total": 4,
                "updatedAt": "2026-03-10T11:56:00.000Z",
                "age": "4 min ago",
                "isUnsure": False,
            }
        ],
        "waiting": [
            {
                "agent": "",
                "project": "Home",
                "title": "Service the bicycle",
                "step": "Fit them",
                "done": 1,
                "total": 3,
                "updatedAt": None,
                "age": "Unknown time",
                "isUnsure": True,
            }
        ],
        "stopped": [],
        "doneRecently": [
            {
                "project": "tide-tables",
                "title": "Fix the leap-day crash",
                "agent": "opencode",
                "age": "3 h ago",
            }
        ],
        "doneToday": ["tide-tables · Fix the leap-day crash: Add a regression test"],
        "notices": [],
    }


def test_each_task_is_in_one_list_newest_first_and_undated_last(home):
    board = sample(home, "06-every-state")
    assert [(card["kind"], card["text"], card["note"]) for card in board["needs"]] == [
        ("question", "Sample rate", "1 Hz or 10 Hz?"),
        ("stuck", "All seven marks", "the radio is silent"),
    ]
    assert titles(board["working"]) == [
        "Clock an hour ahead",
        "Clock four minutes ahead",
        "Only a placeholder",
        "Five marks and nesting",
    ]
    assert titles(board["waiting"]) == [
        "Turn over, CI running",
        "Long step",
        "Quiet with nothing in hand",
        "Step in hand for too long",
        "No time and no steps",
    ]
    assert titles(board["stopped"]) == ["Silent for thirteen hours"]
    assert titles(board["doneRecently"]) == ["Everything cancelled"]
    nested = board["working"][-1]
    assert (nested["step"], nested["done"], nested["total"]) == ("Rain", 2, 5)
    assert board["waiting"][-1]["step"] is None


@pytest.mark.parametrize(
    ("ago", "ages", "unsure"),
    [
        (-5 * MINUTE, ("just now", "剛剛", "刚刚"), False),
        (
            -5 * MINUTE - 1,
            ("Future time · age unknown", "未來時間 · 經過時間不明", "未来时间 · 经过时间不明"),
            True,
        ),
        (59, ("just now", "剛剛", "刚刚"), False),
        (HOUR - 1, ("59 min ago", "59 分鐘前", "59 分钟前"), False),
        (DAY - 1, ("23 h ago", "23 小時前", "23 小时前"), False),
        (2 * DAY - 1, ("yesterday", "昨天", "昨天"), False),
        (400 * DAY, ("400 days ago", "400 天前", "400 天前"), False),
    ],
)
def test_ages_in_each_language(ago, ages, unsure):
    for lang, age in zip(LANGUAGES, ages, strict=True):
        board = document(block("Task", ago=ago, state="ended"), lang)
        (row,) = board["stopped"]
        assert (board["lang"], row["age"], row["isUnsure"]) == (lang, age, unsure)


def test_working_means_a_sign_of_life_within_30_minutes():
    assert document(block("Task", state="working", ago=30 * MINUTE))["counts"]["working"] == 1
    assert document(block("Task", state="working", ago=30 * MINUTE + 1))["counts"]["waiting"] == 1


def test_done_covers_the_seven_days_of_history_and_work_with_no_time():
    first_midnight = 6 * DAY + NOW % DAY
    text = block("In", state="done", ago=first_midnight)
    text += block("Out", state="done", ago=first_midnight + 1)
    text += "<!-- auto session=b state=done updated=soon -->\n### Undated\n<!-- /auto session=b -->"
    rows = document(text)["doneRecently"]
    assert [(row["title"], row["age"]) for row in rows] == [
        ("In", "6 days ago"),
        ("Undated", "Unknown time"),
    ]


def test_a_cards_note_falls_back_to_the_context_then_to_null_and_options_are_never_guessed():
    annotation = '<!-- options=["Portrait","Land\\u002dscape"] -->'
    text = block("A", "> Context: For print", "- [?] Layout?", annotation) + block(
        "B", "- [?] Yes or no?", ago=1
    )
    text += "### Mine\n> due 3/14\n> Ask the bank\n- [?] Which account?\n"
    assert [(card["note"], card["options"], card["agent"]) for card in document(text)["needs"]] == [
        ("For print", ["Portrait", "Land-scape"], "codex"),
        (None, [], "codex"),
        ("Ask the bank", [], ""),
    ]


def test_other_programs_markers_are_honoured():
    text = block("Sub-run", "- [?] Hidden", more="origin=run")
    text += block("Answered", "- [?] Hidden", more=f"replied={utc_text(NOW)}")
    text += block("Older", "- [?] Hidden", ago=9, more="resume=abcdef") + block(
        "Newer", ago=1, more="resume=abcdef"
    )
    board = document(text)
    assert (board["needs"], titles(board["waiting"]), titles(board["stopped"])) == (
        [],
        ["Answered", "Newer"],
        ["Older"],
    )


def test_an_inbox_question_has_no_task_and_a_bad_inbox_file_costs_a_notice(home):
    home.call("ask", "Deploy now?", "Yes", "Later", "--agent", "ci", "--note", "All green")
    inbox = home.progress.parent / "progress-inbox"
    (inbox / "script.json").write_text('\ufeff{"version": 1, "text": "From a script"}')
    (inbox / "bad.json").write_text('{"version": 1, "text": ["no"]}')
    board = home.board()
    asked, scripted = board["needs"]
    expected = {
        "agent": "ci",
        "project": "project",
        "task": "",
        "text": "Deploy now?",
        "note": "All green",
        "options": ["Yes", "Later"],
    }
    assert asked.items() >= expected.items()
    assert (scripted["askedAt"], scripted["age"]) == (None, "Unknown time")
    assert ["bad.json" in notice for notice in board["notices"]] == [True]


def test_done_today_is_todays_journal_then_what_finished_without_a_line(home):
    assert sample(home, "05-history")["doneToday"] == [
        "Paperwork · Tax return: Fill in the form",
        "lantern · Write the manual: Outline, First draft",
        "lantern · Ship the dimmer API: Write the handler",
    ]
    assert (
        board_at(home, NOW, lang="zh-TW")["doneToday"][1]
        == "lantern · Write the manual：Outline、First draft"
    )


def test_finished_joins_the_board_the_journals_and_the_archives_and_leaves_out_open_tasks(home):
    finished = sample(home, "05-history", days=15)["finished"]
    assert [(task["finishedDate"][5:], task["title"], task["agent"]) for task in finished] == [
        ("03-10", "Ship the dimmer API", "codex"),
        ("03-10", "Write the manual", ""),
        ("03-08", "Fix the flicker", "claude"),
        ("03-04", "Solder the prototype", ""),
        ("03-03", "Choose a driver board", ""),
        ("03-01", "Set up the repository", "codex"),
        ("02-25", "Sketch the housing", ""),
        ("02-24", "Pick a name", ""),
    ]
    assert finished[2]["steps"] == [
        {"text": "Find the cause", "date": "2026-03-08"},
        {"text": "Raise the PWM rate"},
    ]


@pytest.mark.parametrize(("days", "count"), [(1, 2), (7, 4), (8, 5), (14, 7), (90, 8)])
def test_the_window_is_today_and_the_days_before_it(home, days, count):
    assert len(sample(home, "05-history", days=days)["finished"]) == count


def test_days_are_local(home, monkeypatch):
    monkeypatch.setenv("TZ", "AHEAD-13")
    time.tzset()
    board = sample(home, "05-history", days=1)  # There it is 01:00 on the 11th.
    assert (board["finished"], board["doneToday"]) == ([], [])


def test_project_narrows_every_list_ignoring_case(home):
    board = sample(home, "05-history", days=90, project="PAPERWORK")
    assert (titles(board["waiting"]), board["doneRecently"], board["finished"]) == (
        ["Tax return"],
        [],
        [],
    )
    assert board["doneToday"] == ["Paperwork · Tax return: Fill in the form"]
    assert sum(board["counts"].values()) == 1
    assert "finished" not in home.board("--project", "lantern")


def test_every_string_is_cleaned_clipped_and_redacted():
    secret = "gh" + "p_" + "a1B2" * 9
    dirty = f"x\x07\u202e {secret} /home/dev/code " + "word " * 200
    text = (
        f"## {dirty}\n" + block(dirty, f"- [?] {dirty} — {dirty}") + block(dirty, f"- [ ] {dirty}")
    )
    text += block(dirty, f"- [x] {dirty}") + "## dev\n### At home"
    board = document(text)
    (card,), (row, at_home), (done,) = board["needs"], board["waiting"], board["doneRecently"]
    for value in (
        card["project"],
        card["task"],
        card["text"],
        card["note"],
        row["step"],
        done["title"],
        *board["doneToday"],
    ):
        assert value.startswith("x ••• ~/code word")
        assert value.rstrip("…").endswith(" word")
        assert len(value) <= 600
    assert at_home["project"] == "~"


def test_a_secret_in_a_prompt_reaches_no_file_and_no_id_or_folder_reaches_the_document(home):
    secret = "sk-" + "ant-api03-" + "Zq7" * 20
    session = Session(home, cwd="/srv/private/shop").prompt(f"Use the key {secret} here")
    session.report(f"Key {secret}", f"- [x] Set {secret}", "- [ ] More", context=secret).stop(
        f"Is {secret} right?"
    )
    assert not [name for name, data in home.files().items() if data and b"Zq7Zq7" in data]
    printed = home.call("--json", "--days").stdout
    assert "Is ••• right?" in printed
    assert not [word for word in (session.id, "/srv/private", "resume") if word in printed]


def test_a_cut_marker_and_a_fence_that_never_closes_raise_notices():
    board = document("<!-- auto session=a1 agent=co\n## Home\n### Shown\n```\n### Hidden\n")
    assert titles(board["waiting"]) == ["Shown"]
    assert [notice[:6] for notice in board["notices"]] == ["Line 1", "Line 4"]


def test_the_pure_function_resolves_repositories_only_through_its_group():
    text = "## heading\n" + block("Task", more="dir=/work%20tree/fix")
    group = Group()
    group.repositories["/work tree/fix"] = ("lantern", "fix")
    assert document(text)["waiting"][0]["project"] == "heading"
    assert document(text, group=group)["waiting"][0]["project"] == "lantern"


def test_the_pure_function_reads_no_clock_environment_or_file(monkeypatch):
    view, words = (
        Snapshot(Progress((DATA / "boards/06-every-state/progress.md").read_text())),
        Words("en"),
    )
    expected = board_document(view, [], [], words, "", False, NOW)
    calls = []
    with monkeypatch.context() as patch:
        patch.setattr("os.environ", None)
        sys.setprofile(
            lambda frame, event, function: event == "c_call" and calls.append(function.__name__)
        )
        try:
            again = board_document(view, [], [], words, "", False, NOW)
        finally:
            sys.setprofile(None)
    assert again == expected
    assert "strftime" in calls
    assert not {"time", "now", "open", "stat", "listdir"} & set(calls)


def test_a_windows_home_is_hidden_with_either_slash():
    view = Snapshot(Progress("## dev\n### D:\\people\\dev\\a and D:/people/dev/b"))
    (row,) = board_document(view, [], [], Words("en"), "D:\\people\\dev", True, NOW)["waiting"]
    assert (row["project"], row["title"]) == ("~", "~\\a and ~/b")


@given(progress_files(), st.sampled_from(LANGUAGES))
def test_any_board_fits_the_schema_and_its_counts_are_its_lists(text, lang):
    board = document(text, lang)
    VALIDATOR.validate(board)
    for name in ("needs", "working", "waiting", "stopped", "doneRecently"):
        assert board["counts"][name] == len(board[name])
    assert board["counts"]["questions"] == sum(
        card["kind"] == "question" for card in board["needs"]
    )
    assert board["counts"]["stuck"] == sum(card["kind"] == "stuck" for card in board["needs"])


def test_the_published_schema_is_the_generated_one():
    assert json.loads((CHECKOUT / "docs/board.schema.json").read_text()) == json_schema()
