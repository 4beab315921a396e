"""Cards that need no agent: inbox questions, hand-kept steps and lifecycle items."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from agent_board.board.language import LANGUAGES, Words
from agent_board.board.replies.deliveries import MAX_TEXT, Reply
from agent_board.board.store.items import read_answer
from tests.support.board import items
from tests.support.board.person import live_board, live_cards, live_replies
from tests.support.sandbox import PROGRAM, wait_until


@pytest.fixture
def ask(home, person, processes):
    def start(*args, program=(PROGRAM,)):
        command = [*program, "ask", "Deploy where?", "Staging", "Live", "--wait", *args]
        asker = subprocess.Popen(
            command, env=home.env, cwd=home.project, stdout=subprocess.PIPE, encoding="utf-8"
        )
        person.card("Deploy where?")
        wait_until(lambda: "Nothing is waiting" not in home.call("answer").stdout)
        return asker

    return start


def ending(asker):
    return asker.communicate(timeout=60)[0], asker.returncode


def kept_answers(home):
    files = Path(home.paths.inbox).glob("answers/*")
    return [json.loads(file.read_text())["answer"] for file in files]


@pytest.mark.parametrize(
    ("reply", "printed"),
    [(["2"], "Live"), (["staging"], "Staging"), (["1", "--text", "晚點"], "Staging\n晚點")],
)
def test_ask_wait_prints_the_answer_and_leaves_nothing(home, person, ask, reply, printed):
    asker = ask()
    person.answer(person.card("Deploy"), *reply)
    assert ending(asker) == (f"{printed}\n", 0)
    assert person.listed() == {}
    assert kept_answers(home) == []


def test_ask_wait_prints_nothing_and_fails_after_a_dismissal(person, ask):
    hasty = (
        "from agent_board.board.replies import inbox_answers; inbox_answers.UNDO_SECONDS = 0.1\n"
        "import agent_board.cli.__main__"
    )
    asker = ask(program=[sys.executable, "-c", hasty])
    person.answer(person.card("Deploy"), "--dismiss")
    assert ending(asker) == ("", 1)


def test_a_question_is_withdrawn_when_its_asker_gives_up(home, person, ask):
    done = home.run("ask", "Ship it?", "--wait", "--timeout", "0.1", check=False)
    assert (done.stdout, done.returncode) == ("", 1)
    asker = ask()
    asker.terminate()
    assert ending(asker) == ("", 143)
    assert person.listed() == {}


def test_an_answer_that_nobody_waits_for_is_kept_where_ask_said(home, person):
    promised = home.run("ask", "Deploy where?").stdout.split()[-1]
    card = person.card("Nothing is waiting")
    assert promised in person.answer(card, "--text", "Staging")
    assert json.loads(Path(promised).read_text())["answer"] == "Staging"


def test_a_script_that_asks_the_same_again_can_be_answered_again(home, person):
    Path(home.paths.inbox).mkdir(parents=True)
    for answer in ("yes", "no"):
        Path(home.paths.inbox, "nightly.json").write_text('{"version": 1, "text": "Deploy?"}')
        person.answer(person.card("Deploy?"), "--text", answer)
        assert kept_answers(home) == [answer]


def test_of_many_replies_to_one_card_one_is_sent(home):
    home.run("ask", "Deploy where?")
    (card,), replies = live_cards(home), live_replies(home)
    with ThreadPoolExecutor(8) as pool:
        outcomes = pool.map(lambda n: replies.send(card, Reply(text=str(n))), range(8))
    states = [outcome.state for outcome in outcomes]
    assert sorted(states) == ["sent"] + ["stale"] * 7
    assert kept_answers(home) == [str(states.index("sent"))]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (["3"], "no such option.\n[1] "),
        (["1", "2"], "one option"),
        (["--text", " "], "Choose an option"),
        (["--text", "x" * (MAX_TEXT + 1)], "at most"),
        (["1", "--dismiss"], "no reply"),
    ],
)
def test_a_reply_that_does_not_fit_changes_nothing(home, person, reply, said):
    home.run("ask", "Deploy where?", "Staging", "Live")
    before = home.files()
    assert said in person.refused(person.card("Deploy"), *reply)
    assert home.files() == before


def test_a_word_that_is_one_options_number_and_anothers_label_is_refused(home, person):
    home.run("ask", "How many workers?", "2", "4")
    assert "two options" in person.refused(person.card("How many"), "2")
    assert person.answer(person.card("How many")).count("[2] 4") == 1


@pytest.mark.parametrize("variable", ["CLAUDECODE", "CODEX_THREAD_ID"])
@pytest.mark.parametrize("reply", [["1"], ["--dismiss"], []])
def test_nothing_is_answered_or_shown_whole_inside_an_agent(home, person, variable, reply):
    home.run("ask", "Deploy where?", "Staging")
    card = person.card("Deploy")
    assert "Only the person" in person.refused(card, *reply, env={variable: "1"})
    assert card in person.listed()


def test_answering_a_hand_kept_question_ticks_it_with_the_answer(home, person):
    home.write_progress("## Shop\n### Basket\n- [?] Pick a currency\n- [ ] Ship\n")
    person.answer(person.card("Pick a currency"), "--text", "Euro")
    assert "- [x] Pick a currency — Euro\n- [ ] Ship\n" in home.progress.read_text()


def test_a_dismissed_card_goes_and_its_step_stays(home, person):
    home.write_progress(content := "## Shop\n### Basket\n- [?] Pick a currency\n")
    person.answer(person.card("Pick a currency"), "--dismiss")
    assert (home.board()["needs"], home.progress.read_text()) == ([], content)


def test_an_approval_is_bound_to_the_request_that_was_read(home, person):
    items.post(home, "gate", updated=1e9)
    card = person.card("Approve shop-7?")
    (held,) = live_cards(home)
    _, token = person.read_whole(card)
    items.post(home, "gate", updated=1e9, request="Design: drop every table")
    assert "Read the whole request" in person.refused(card, "approve", "--seen", token)
    assert live_replies(home).send(held, Reply((0,)), token).state == "stale"
    assert read_answer(home.paths, items.KEY) is None
    assert "continue shop-1 yourself" in person.allow(card)
    assert read_answer(home.paths, items.KEY)["approve"] is True


@pytest.mark.parametrize("reply", [["--text", "yes"], ["approve", "--text", "but smaller"]])
def test_words_neither_approve_nor_ride_along_with_an_approval(home, person, reply):
    items.post(home, "gate")
    person.refused(person.card("Approve shop-7?"), *reply)
    assert read_answer(home.paths, items.KEY) is None


@pytest.mark.parametrize(("state", "options"), [("gate", ["refine"]), ("input", [])])
def test_a_refinement_or_missing_input_is_recorded_as_no_approval(home, person, state, options):
    items.post(home, state)
    (card,) = person.listed()
    person.answer(card, *options, "--text", "Use euros")
    answer = read_answer(home.paths, items.KEY)
    assert answer == {"digest": "first", "approve": False, "reason": "Use euros"}


def test_words_about_a_failed_attempt_are_kept_for_the_next_one(home, person):
    items.post(home, "failed", note="No clock", takesGuidance=True)
    said = person.answer(person.card("No clock"), "--text", "Pin it")
    assert "continue shop-1 yourself" in said
    assert read_answer(home.paths, items.KEY) == {
        "digest": "first",
        "approve": False,
        "reason": "Pin it",
    }


def test_an_item_that_was_closed_unfinished_is_not_done(home):
    items.post(home, "closed", unfinished=True)
    assert not home.board()["doneRecently"]
    assert [row.title for row in live_board(home).shelves["stopped"]] == ["Add a basket"]


def test_the_whole_request_is_unclipped_and_unmasked_with_nothing_unseen(home, person):
    secret = "ghp" + "_" + "a1B2" * 9
    items.post(home, "gate", request=f"{'long ' * 900}{secret}\r\x1b[2K\u202e\u200b\u3164 中文")
    shown, _ = person.read_whole(person.card("Approve"))
    unseen = "⟨U+000D⟩⟨U+001B⟩[2K⟨U+202E⟩⟨U+200B⟩⟨U+3164⟩"
    assert shown == f"In {home.project}\n{'long ' * 900}{secret}{unseen} 中文\n"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_language_has_every_message(lang):
    assert Words(lang, "replies").keys() == Words("en", "replies").keys()


def test_an_empty_text_is_a_reply_and_so_cannot_pass_for_a_sent_answer(home, person):
    home.run("ask", "Deploy where?")
    assert "write a reply" in person.refused(person.card("Deploy"), "--text", "")
    assert "--seen goes with" in person.refused(person.card("Deploy"), "--seen", "abc")
    assert kept_answers(home) == []


def test_an_answer_goes_to_its_own_step_among_those_with_the_same_text(home, person):
    before = "## Home\n### Bicycle\n- [ ] Tyres\n- [?] Tyres — 28 or 32 mm?\n"
    home.write_progress(f"{before}- [?] Tyres — which make?\n")
    person.answer(person.card("which make?"), "--text", "Any")
    assert home.progress.read_text() == f"{before}- [x] Tyres — which make? → Any\n"
