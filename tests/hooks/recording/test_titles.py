"""A title and the shown prompt are the person's own words, and each job has its own title."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.board.core.sessions import labelled
from agent_board.board.language import LANGUAGES, Words
from agent_board.board.store.sidecars import new_session
from agent_board.hooks.recording.recorder import record
from agent_board.hooks.recording.tasks import Tasks
from agent_board.hooks.recording.titles import own_words, title_from_prompt
from tests.support.drive import journal, titles

CARD = "0123456789abcdef"
JOB = "Shrink the tide charts"
COMMAND = "<command-message>plot</command-message>\n<command-name>/plot</command-name>"
EDITOR = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py: src/a.py\n"
WRAPPED = [
    f"Implement the following plan:\n\n# {JOB}\n\n## Context\n\nThey are too large.",
    f"Implement the following plan:\n\n# Plan: {JOB}\n\n1. Measure them",
    f"Implement the following plan:\n\n# Plan\n\n## Context\n\n{JOB}",
    f"{EDITOR}\n## My request for Codex:\n{JOB}\n",
    f"\n# Files mentioned by the user:\n\n## a.png: /tmp/a.png\n\n## My request:\n{JOB}",
    f"/charts:plot {JOB}",
    f"/plot {JOB}\n\n--- Cursor Command: plot.md ---\nDraw what is asked for.",
    f"{COMMAND}\n<command-args>{JOB}</command-args>",
    f"[Image #1] [Image #2] {JOB}",
    f"{JOB} [Pasted text #1 +40 lines]",
    f"<image name=[Image #1]></image>{JOB}",
    f"<host_notes>\nBe brief at all times.\n</host_notes>\n<user_query>{JOB}</user_query>",
    f'{JOB}\n\n<context ref="file:///a.py">\nimport os\n</context>',
    labelled(CARD, JOB),
]


@pytest.mark.parametrize("prompt", WRAPPED)
def test_what_a_program_put_around_a_prompt_is_left_out(prompt):
    assert own_words(prompt) == JOB
    assert title_from_prompt(prompt, "") == (JOB, True)


@pytest.mark.parametrize(
    "prompt",
    [
        *("/compact", "/model small", "[Image #1]", COMMAND, EDITOR, "<host_notes>never closed"),
        labelled(CARD, Words("zh-TW", "replies")["tryAgain"]),
        labelled(CARD, Words("en", "replies").say("itemAnswered", id="shop-1")),
    ],
)
def test_nothing_is_left_of_a_prompt_without_words_of_the_persons(prompt):
    assert (own_words(prompt), title_from_prompt(prompt, "")) == ("", ("", False))


@pytest.mark.parametrize(
    "prompt",
    [
        "/srv/charts is missing",
        "/tmp keeps filling up",
        "<table> rows are misaligned",
        f"Why does {labelled(CARD, 'appear')} in my prompts?",
        "Why is handlers[0](event) slow?",
    ],
)
def test_words_that_only_look_like_a_wrapper_stay(prompt):
    assert (own_words(prompt), title_from_prompt(prompt, "")) == (prompt, (prompt, True))


def test_a_title_names_a_linked_file_without_its_path():
    assert title_from_prompt("[a.py](src/a.py) loads slowly", "") == ("a.py loads slowly", True)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "around",
    [
        "{}",
        "<task-notification>\n</task-notification>\n<system-reminder>Hook: {}</system-reminder>",
    ],
)
def test_of_a_reply_the_answer_is_left_and_names_no_job(language, around):
    reply = Words(language, "replies").say("replyTo", question="Use “B”?", answer="Take the first")
    prompt = around.format(labelled(CARD, reply))
    assert own_words(prompt) == "Take the first"
    assert not title_from_prompt(prompt, "")[1]


@given(st.lists(st.tuples(st.sampled_from(WRAPPED), st.integers(0, 99), st.integers(0, 99))))
def test_pieces_of_wrappers_in_any_order_give_one_short_line(pieces):
    title, _ = title_from_prompt("".join(text[start:end] for text, start, end in pieces), "")
    assert len(title) <= 120
    assert "\n" not in title


def prompt(text):
    return {"kind": "prompt", "text": text}


def plan(*steps, **more):
    """Each step is its status and its text."""
    listed = [dict(zip(("status", "text"), step.split(" ", 1), strict=True)) for step in steps]
    return {"kind": "plan", "steps": [{**step, **more} for step in listed], "partial": bool(more)}


def play(home, *events):
    for event in events:
        record(home.paths, "codex", {"session": "one", "cwd": str(home.project), **event})
    return [line.removeprefix("project · ") for line in journal(home)]


FIRST, LATER = "Repair the login form", "Write the release notes"
STOP, END = {"kind": "turn_end", "text": "Done."}, {"kind": "end"}


@pytest.mark.parametrize(
    ("events", "lines"),
    [
        pytest.param(
            [STOP, prompt(LATER), plan("done Draft")],
            [f"{FIRST} · {FIRST}", f"{LATER} · Draft"],
            id="after a job without steps",
        ),
        pytest.param(
            [plan("done Trace", "todo Patch"), STOP, prompt(LATER), plan("done Draft")],
            [f"{FIRST} · Trace", f"{LATER} · Draft"],
            id="after a plan that was left",
        ),
        pytest.param(
            [{"kind": "interrupt"}, prompt(LATER), plan("done Draft")],
            [f"{LATER} · Draft"],
            id="after a job that was cut off, which is not called finished",
        ),
        pytest.param(
            [plan("done Trace", id="1"), STOP, prompt(LATER), plan("done Draft", id="1")],
            [f"{FIRST} · Trace", f"{LATER} · Draft"],
            id="with ids that count from 1 again",
        ),
        pytest.param(
            [STOP, prompt(LATER), STOP, prompt("yes"), plan("done Draft notes", "todo Send")],
            [f"{FIRST} · {FIRST}", "Draft notes · Draft notes"],
            id="with a go-ahead between",
        ),
        pytest.param(
            [STOP, END, prompt(LATER), STOP, END],
            [f"{FIRST} · {FIRST}", f"{LATER} · {LATER}"],
            id="in a resumed session",
        ),
    ],
)
def test_a_later_unrelated_job_is_journaled_under_its_own_title(home, events, lines):
    assert play(home, prompt(FIRST), *events) == lines


@pytest.mark.parametrize(
    ("later", "step"),
    [
        ("yes, go ahead", "Patch"),
        ("Do it with cookies", "Patch"),
        ("Logins should last a week", "Patch"),
        ("Go with signed cookies", "Sign the login cookie"),
    ],
)
def test_a_follow_up_keeps_the_title(home, later, step):
    events = prompt(FIRST), STOP, prompt(later), plan(f"done {step}")
    assert play(home, *events) == [f"{FIRST} · {step}"]


@pytest.mark.parametrize(("later", "tasks"), [("撰写发布说明", 2), ("登录按钮要变大", 1)])
def test_subjects_are_compared_in_chinese_too(home, later, tasks):
    assert len(play(home, prompt("修复登录页面"), STOP, prompt(later), plan("done 起草"))) == tasks


def test_an_answer_to_the_agents_question_begins_no_job():
    session = new_session("codex", "one", time.time())
    tasks = Tasks(session, time.time(), "")
    tasks.prompt(FIRST, "")
    tasks.prompt("Go with signed cookies", "", answers=True)
    tasks.plan([{"status": "todo", "text": "Patch"}], partial=False)
    assert [task["title"] for task in session["tasks"]] == [FIRST]


def test_the_agents_name_for_the_first_job_does_not_return_to_a_later_one(home):
    play(home, prompt(FIRST), plan("todo Patch"), STOP, prompt(LATER), plan("todo Draft"))
    play(home, {**STOP, "name": "Login repair"})
    assert titles(home.board()["waiting"]) == [LATER]
