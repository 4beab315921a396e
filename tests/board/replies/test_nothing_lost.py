"""A reply is kept until it arrives, and the board claims only what it saw of it."""

import json
import subprocess
import time
from pathlib import Path

import pytest

from agent_board.board.core.times import DAY, HOUR
from agent_board.board.editing.tidy import tidy
from agent_board.board.replies import inbox_answers
from tests.support.board.stand_in import decision, ending
from tests.support.drive import board_after
from tests.support.sandbox import PROGRAM, wait_until

pytestmark = pytest.mark.usefixtures("system")
URLS = [f"postgres://{user}:hunter2pass@db/prod" for user in ("alice", "bob")]


@pytest.fixture
def queued(host, person):
    """A reply to a `[?]` step, sent in the middle of a turn."""
    host.set_status("busy")
    host.report("- [?] Which currency?")
    card = person.card("Which currency?")
    assert "when its turn ends" in person.answer(card, "--text", "Euro, please")
    return card


def notes(board):
    return [card["note"] for card in board["needs"]]


def test_a_queued_reply_outlasts_tidying_and_arrives_when_the_turn_ends(host, home, queued):
    tidy(home.paths, time.time() + 30 * DAY)
    host.run("Stop", last_assistant_message="Done for now.")
    message, _ = host.run("Stop", "--await-reply")
    assert message.endswith("Euro, please")
    host.run("UserPromptSubmit", prompt=f"<task-notification></task-notification>{message}")
    assert home.board()["needs"] == []


@pytest.mark.parametrize("step", ["- [?] Which currency?", "- [x] Which currency?"])
def test_a_reply_whose_session_ends_first_is_reported_with_its_text(
    host, home, person, queued, step
):
    host.report(step)
    host.run("SessionEnd", reason="prompt_input_exit")
    tidy(home.paths, time.time() + 30 * DAY)
    assert notes(home.board()) == ["Your reply was not delivered: “Euro, please”"]
    assert "Your answer: Euro, please" in person.listed()[queued]
    person.answer(queued, "--dismiss")
    assert home.board()["needs"] == []
    tidy(home.paths, time.time() + 30 * DAY)
    assert home.board()["needs"] == []


def test_dismissing_a_card_whose_reply_is_on_its_way_does_not_hide_its_loss(
    host, home, person, queued
):
    person.answer(queued, "--dismiss")
    host.run("SessionEnd", reason="prompt_input_exit")
    assert "Euro, please" in notes(home.board())[0]


def test_a_reply_is_reported_even_when_its_session_is_forgotten(home, queued):
    Path(home.paths.sessions, "claude.one.json").unlink()
    home.write_progress("")
    (card,) = home.board()["needs"]
    assert (card["project"], card["task"], card["text"]) == ("project", "Shop", "Which currency?")


def test_a_reply_that_an_idle_agent_never_confirms_becomes_unknown(host, home, queued):
    assert notes(board_after(home, HOUR)) == [None]
    host.run("Interrupt")
    assert notes(board_after(home, HOUR)) == ["Your reply may not have arrived: “Euro, please”"]


def test_the_later_of_two_answers_is_told_who_won(host, person):
    hook = host.ask_permission()
    card = person.card("make")
    person.allow(card)
    refusal = person.refused(card, "deny", "--text", "Not today")
    assert "Answered on the command line at" in refusal
    assert ": Allow. That answer came first. Nothing was sent." in refusal
    assert decision(hook) == {"behavior": "allow"}
    host.run("PostToolBatch")
    assert person.refused(card, "deny") == refusal


def test_the_answer_to_a_dialogs_only_question_leaves_at_once(host, person):
    hook = host.ask_questions("Lint?")
    person.answer(person.card("Lint?"), "no")
    assert decision(hook)["updatedInput"]["answers"] == {"Lint?": "No"}


def test_a_dialogs_answers_are_listed_and_can_be_changed_until_the_last(host, person):
    hook = host.ask_questions("Lint?", "Types?", "Fuzz?")
    lint, types, fuzz = map(person.card, ("Lint?", "Types?", "Fuzz?"))
    person.answer(lint, "yes")
    assert "1 of 3" in person.listed()[lint]
    assert "Your answer: Yes" in person.listed()[lint]
    person.answer(lint, "no", "--text", "too slow")

    person.answer(types, "--dismiss")
    assert person.listed() == {}
    person.answer(types, "--undo")
    assert "Your answer: No, too slow" in person.listed()[lint]

    person.answer(types, "yes")
    person.answer(fuzz, "no")
    answers = decision(hook)["updatedInput"]["answers"]
    assert answers == {"Lint?": "No, too slow", "Types?": "Yes", "Fuzz?": "No"}


def test_a_dialog_that_asks_one_question_twice_has_two_cards(host, person):
    host.ask_questions("Sure?", "Sure?")
    wait_until(lambda: len(person.listed()) == 2)


def test_a_dismissed_permission_still_shows_as_blocking_and_can_come_back(host, home, person):
    hook = host.ask_permission("make release")
    card = person.card("make release")
    assert f"answer {card} --undo" in person.answer(card, "--dismiss")
    for printed in (home.run().stdout, home.run("answer").stdout):
        assert "Nothing needs you" not in printed
        assert "still blocks its agent" in printed
    assert "still blocked: Allow Bash? make release" in home.run().stdout
    assert home.run("--status").stdout == "1 blocked\n"
    person.answer(card, "--undo")
    person.allow(card)
    assert decision(hook) == {"behavior": "allow"}


def test_a_dismissal_cannot_be_undone_once_its_request_has_ended(host, home, person):
    hook = host.ask_permission()
    card = person.card("make")
    person.answer(card, "--dismiss")
    host.run("PostToolBatch")
    ending(hook)
    assert "may have ended" in person.refused(card, "--undo")
    assert "Nothing needs you" in home.run().stdout


def test_a_dismissed_inbox_question_comes_back_until_it_is_tidied_away(home, person):
    home.run("ask", "Deploy where?")
    card = person.card("Deploy")
    person.answer(card, "--dismiss")
    tidy(home.paths, time.time() + inbox_answers.UNDO_SECONDS + DAY)
    person.answer(card, "--undo")
    person.answer(person.card("Deploy"), "--dismiss")
    tidy(home.paths, time.time() + 8 * DAY)
    person.refused(card, "--undo")


def test_masked_options_stay_apart_and_ask_prints_the_one_offered(home, person, processes):
    command = [PROGRAM, "ask", "Which database?", *URLS, "--wait"]
    asker = subprocess.Popen(command, env=home.env, stdout=subprocess.PIPE, encoding="utf-8")
    card = person.card("Which database?")
    (listed,) = home.board()["needs"]
    assert len(set(listed["options"])) == 2
    stored = "".join(path.read_text() for path in Path(home.paths.inbox).glob("*.json"))
    assert "hunter2" not in json.dumps(listed) + stored
    assert f"[2] {URLS[1]}" in person.answer(card)
    person.answer(card, "--dismiss")
    person.answer(card, "--undo")
    person.answer(card, "2")
    assert ending(asker) == (f"{URLS[1]}\n", 0)
    assert not any(b"hunter2" in (data or b"") for data in home.files().values())


def test_an_agent_gets_a_closing_questions_option_as_it_wrote_it(host, home, person):
    text = f"Which database should I use?\n\n1. {URLS[0]}\n2. {URLS[1]}"
    host.run("Stop", last_assistant_message=text)
    waiter = host.start("Stop", "--await-reply")
    person.answer(person.card("Which database"), "2")
    assert ending(waiter)[0].endswith(URLS[1])


def test_a_scripts_file_has_the_limit_on_options_and_keeps_them_apart(home):
    Path(home.paths.inbox).mkdir(parents=True)
    for name, options in {"many": list(map(str, range(5000))), "urls": URLS}.items():
        question = {"version": 1, "text": "Which?", "options": options}
        Path(home.paths.inbox, f"{name}.json").write_text(json.dumps(question))
    board = home.board()
    assert [len(set(card["options"])) for card in board["needs"]] == [2]
    assert "many.json" in board["notices"][0]


def test_a_session_can_be_answered_while_the_progress_file_is_unreadable(host, home, person):
    hook = host.ask_permission()
    card = person.card("make")
    home.write_progress("## Café".encode("latin-1"))
    assert "not UTF-8" in home.run("answer").stdout
    person.allow(card)
    assert decision(hook) == {"behavior": "allow"}


def test_a_sync_tools_copy_of_an_inbox_question_is_no_second_card(home):
    home.run("ask", "Deploy where?")
    (asked,) = Path(home.paths.inbox).glob("*.json")
    for suffix in (" 2", " (1)", " (laptop's conflicted copy)", ".sync-conflict-20270102-ABC"):
        asked.with_stem(asked.stem + suffix).write_bytes(asked.read_bytes())
    asked.with_stem("nightly run 2").write_text('{"version": 1, "text": "Rerun?"}')
    assert sorted(card["text"] for card in home.board()["needs"]) == ["Deploy where?", "Rerun?"]


def test_a_typed_answer_whose_dialog_closes_first_is_reported(host, home, person):
    hook = host.ask_questions("Which port?", "Which name?")
    person.answer(person.card("Which port?"), "--text", "8080, not 80")
    assert notes(home.board()) == [None, None]
    host.run("SessionEnd", reason="other")
    ending(hook)
    assert notes(home.board()) == ["Your reply was not delivered: “8080, not 80”"]


def test_undoing_a_dismissal_spares_a_newer_question_of_the_same_name(home, person):
    asked = Path(home.paths.inbox, "deploy.json")
    asked.parent.mkdir(parents=True)
    asked.write_text('{"version": 1, "text": "Deploy 1?"}')
    person.answer(old := person.card("Deploy 1?"), "--dismiss")
    asked.write_text('{"version": 1, "text": "Deploy 2?"}')
    assert "newer question" in person.refused(old, "--undo")
    assert "Deploy 2?" in asked.read_text()


def test_an_answered_steps_id_does_not_pass_to_its_twin(home, person):
    home.write_progress("### Shed\n- [?] Which?\n- [?] Which?\n")
    first = person.card("Which?")
    person.answer(first, "--text", "Oak " * 1000)
    assert "Answered on the command line" in person.refused(first, "--text", "Pine")
    assert home.progress.read_text().endswith("Oak\n- [?] Which?\n")


def test_a_dialog_can_be_answered_after_a_tidy_that_follows_a_long_sleep(host, home, person):
    hook = host.ask_permission()
    card = person.card("make")
    tidy(home.paths, time.time() + 10 * HOUR)
    person.allow(card)
    assert decision(hook) == {"behavior": "allow"}
