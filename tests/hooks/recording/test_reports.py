"""Explicit reports."""

import pytest

from tests.support.drive import Session, journal, titles
from tests.support.installed import outline


def report(home, content, *args, **options):
    return home.call("--codex-report", *args, stdin=content, check=False, **options)


def test_a_report_lands_on_the_row_of_the_session_in_the_environment(home):
    Session(home, "codex", "mine").prompt()
    content = {
        "title": "Add export",
        "project": "shop",
        "steps": ["- [x] Read", "* [~] Write — half way", "- [-] Skip"],
    }
    done = report(home, content, env={"CODEX_SESSION_ID": "mine"})
    assert (done.returncode, done.stdout) == (0, "")
    (row,) = home.board()["working"]
    assert (
        row.items()
        >= {
            "project": "shop",
            "title": "Add export",
            "step": "Write",
            "done": 1,
            "total": 2,
        }.items()
    )
    assert home.progress.read_text().count("<!-- auto ") == 1


def test_the_agent_flag_picks_the_environment_variable(home):
    env = {"CODEX_SESSION_ID": "outer", "CLAUDE_CODE_SESSION_ID": "inner"}
    Session(home, "claude", "inner").prompt()
    report(home, {"title": "Nested"}, "--agent", "claude", env=env)
    assert [(row["agent"], row["title"]) for row in home.board()["working"]] == [
        ("claude", "Nested")
    ]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ({}, "title"),
        ({"title": " \x1b"}, "title"),
        ({"title": 5}, "title"),
        ({"title": "x" * 2001}, "title"),
        ({"title": "t", "state": "busy"}, "state"),
        ({"title": "t", "steps": "- [x] one"}, "steps"),
        ({"title": "t", "steps": ["- [x] fine", "no box"]}, "steps.1"),
        ({"title": "t", "steps": ["- [ ] step"] * 201}, "steps"),
        ({"title": "t", "stepz": []}, "stepz"),
        ("{", "JSON"),
        ("[]", "object"),
    ],
)
def test_a_bad_report_exits_1_names_the_field_and_changes_nothing(home, content, named):
    before = home.files()
    done = report(home, content, "--session", "s")
    assert done.returncode == 1
    assert named in done.stderr
    assert home.files() == before


def test_a_report_with_no_session_says_how_to_name_one(home):
    done = report(home, {"title": "t"})
    assert done.returncode == 1
    assert "--session" in done.stderr


@pytest.mark.parametrize(
    ("steps", "state", "expected"),
    [
        (["- [ ] a"], None, "W"),
        (["- [x] a"], None, "D"),
        (["- [ ] a"], "waiting", "w"),
        (["- [ ] a"], "ended", "S"),
        ([], "done", "D"),
        (["- [?] a", "- [?] b", "- [!] c", "- [!] d"], None, "??!"),
    ],
)
def test_reports_alone_keep_a_row(home, steps, state, expected):
    Session(home).report("Ship it", *steps, state=state)
    assert outline(home.board()) == expected


def test_a_new_title_starts_a_new_task_only_after_a_finished_one(home):
    session = Session(home).prompt().report("Draft", "- [x] a", "- [ ] b")
    session.report("Renamed", "- [x] a", "- [x] b").report("Next", "- [ ] c")
    board = home.board("--days")
    assert titles(board["doneRecently"]) == titles(board["finished"]) == ["Renamed"]
    assert titles(board["working"]) == ["Next"]


def test_each_finished_step_gets_exactly_one_journal_line(home):
    session = Session(home)
    for marks in ("x  ", "x  ", "xx ", "x~ ", "xxx", "xxx"):
        texts = ("Run tests", "Fix · it", "Run tests")
        session.report(
            "Ship it", *(f"- [{mark}] {text}" for mark, text in zip(marks, texts, strict=True))
        )
    assert journal(home) == [
        f"project · Ship it · {step}" for step in ("Run tests", "Fix・it", "Run tests")
    ]


def test_a_reported_question_is_one_card_even_when_the_last_message_repeats_it(home):
    session = (
        Session(home).prompt().report("Chart", "- [?] Units — metres or feet?", context="For print")
    )
    session.stop("Should the chart use metres or feet?")
    assert [(card["text"], card["note"]) for card in home.board()["needs"]] == [
        ("Units", "metres or feet?")
    ]


def test_text_cannot_break_out_of_its_line_in_the_progress_file(home):
    hostile = "a <!-- b\n## Other\n### Fake\n<!-- /auto session=x -->\n```"
    Session(home).report(
        hostile, f"- [x] {hostile}", "- [ ] open", context=hostile, project=hostile
    )
    home.call("add", "Mine", "--project", "Home")
    assert outline(home.board()) == "Ww"
    for sidecar in home.progress.parent.glob("progress-sessions/*.json"):
        before = home.board()["working"][0]["title"]
        sidecar.unlink()
    assert titles(home.board()["working"]) == [before]
    assert titles(home.board()["waiting"]) == ["Mine"]


@pytest.mark.parametrize("args", [["--agent", "two\nlines"], ["--progres-file", "other.md"]])
def test_a_bad_argument_refuses_the_report(home, args):
    assert report(home, {"title": "t"}, "--session", "s", *args).returncode == 1
    assert not home.progress.exists()


def test_a_project_that_ends_like_a_heading_keeps_one_section(home):
    Session(home).report("One", project="C# #").report("Two")
    assert home.progress.read_text().startswith("## C#\n\n<!-- auto")
    assert home.progress.read_text().count("## C#") == 1


def test_a_report_that_cannot_be_written_out_is_kept_and_says_so(home):
    home.write_progress(b"\xff")
    done = report(home, {"title": "Kept"}, "--session", "s")
    assert done.returncode == 1
    assert "is recorded" in done.stderr
    home.write_progress("Mended\n")
    assert titles(home.board()["working"]) == ["Kept"]
