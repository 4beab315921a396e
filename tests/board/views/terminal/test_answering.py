"""Answers from the terminal board reach real waiting hooks, and nothing else does."""

import json
import os

import pytest
from textual.events import Paste

from agent_board.board.store.items import read_answer
from tests.support.board import items
from tests.support.board.attended import Attended, decision, printed
from tests.support.board.live import Recorded, until
from tests.support.board.watcher import watch

pytestmark = pytest.mark.anyio


@pytest.fixture
def session(home, processes):
    return Attended(home, "one")


async def answer_to_which(hook):
    return (await decision(hook))["updatedInput"]["answers"]["Which?"]


async def test_one_key_allows_with_the_folder_and_the_unmasked_request_on_screen(home, session):
    secret = "ghp_" + "a1B2" * 9
    hook = session.asks("Bash", command=f"deploy {secret}\u202e")
    async with watch(home, size=(119, 24)) as person:
        await person.sees(f"deploy {secret}⟨U+202E⟩", "1  Allow")
        assert session.cwd in "".join(person.screen().split())
        await person.allow()
        assert await decision(hook) == {"behavior": "allow"}
        await person.sees("Sent.")


@pytest.mark.parametrize("size", [(80, 24), (130, 30)])
async def test_a_request_longer_than_the_screen_is_allowed_only_after_its_end(home, session, size):
    hook = session.asks("Bash", command="echo harmless\n" * 60 + "rm -rf build")
    async with watch(home, size) as person:
        await person.sees("│ echo harmless", "1  Allow")
        await person.press("1", "1", "space", "1")
        await person.sees("Nothing was sent. Read to the end")
        assert "rm -rf build" not in person.screen()
        assert hook.poll() is None
        await person.press("space", "space", "space")
        await person.sees("rm -rf build", "1  Allow")
        await person.press("1")
        assert await decision(hook) == {"behavior": "allow"}


@pytest.mark.parametrize("reason", ["", "use 1 or x, 不要刪"])
async def test_a_denial_takes_one_key_or_a_reason(home, session, reason):
    hook = session.asks("Bash", command="rm -rf build")
    async with watch(home) as person:
        await person.sees("r refuse with a reason")
        await person.press(*(["r", *reason, "enter"] if reason else ["2"]))
        denial = await decision(hook)
        assert denial["behavior"] == "deny"
        assert denial["message"].endswith(reason or "agent-board.")
        await person.sees("denied: rm -rf build")


async def test_a_plan_is_sent_back_with_a_reason(home, session):
    hook = session.asks("ExitPlanMode", plan="# Plan\n1. Drop the table")
    async with watch(home) as person:
        await person.sees("1 Drop the table", "2  Send back")
        await person.press("r", *"keep it", "enter")
        assert (await decision(hook))["message"].endswith("keep it")


@pytest.mark.parametrize(
    ("multiple", "keys", "answer"),
    [
        (False, ["2"], "B"),
        (False, ["r", *"neither", "enter"], "neither"),
        (False, ["o", "end", "enter"], "K"),
        (True, ["1", "2", "3", "2", "enter"], "A, C"),
        (True, ["1", "r", *"and Z", "enter"], "A, and Z"),
    ],
)
async def test_a_question_takes_an_option_several_or_words(home, session, multiple, keys, answer):
    hook = session.asks_which(*"ABCDEFGHIJK", multiple=multiple)
    async with watch(home) as person:
        await person.sees("1-9 answer")
        await person.press(*keys)
        assert await answer_to_which(hook) == answer


async def test_a_closing_question_gets_a_reply_whose_delivery_is_shown(home, session):
    session.stop("Which database should I use?")
    hook = session.start_hook("Stop", "--await-reply")
    async with watch(home) as person:
        await person.sees("r reply")
        await person.press("r", *"Postgres", "enter")
        message = await printed(hook)
        assert "Postgres" in message
        await person.sees("reply sent")
        session.prompt(message)
        await person.sees("reply delivered", "Working 1")


async def test_a_late_key_is_refused_visibly_and_never_lands_on_the_next_card(home, session):
    other = Attended(home, "two").asks("Bash", command="make other")
    async with watch(home) as person:
        await person.sees("│ make other")
        hook = session.asks("Bash", command="make first")
        await person.sees("make first")
        assert "make other" in person.selected()
        await person.press("up")
        await person.sees("│ make first")
        session.fire("PostToolBatch")  # It was answered in its own terminal.
        await person.sees("This is no longer here.")
        await person.press("1")
        await person.sees("already answered, or has changed. Nothing was sent.")
        assert await printed(hook) == ""
        assert other.poll() is None
        await person.press("tab")
        await person.allow()
        await person.press("2")  # Nor does a second key, right behind an answer.
        assert await decision(other) == {"behavior": "allow"}


async def test_an_answer_that_the_screen_has_not_caught_up_with_is_refused(
    home, session, monkeypatch
):
    monkeypatch.setattr("agent_board.board.live.updates._TICK", 3600)
    hook = session.asks_which("A", "B")
    async with watch(home) as person:
        await person.sees("1-2 answer")
        await until(lambda: person.app.view.is_steady)
        session.fire("PostToolBatch")  # This blocks the board too, so the key is there first.
        person.app.view.action_pick(0)
        await person.sees("Nothing was sent.")
        assert await printed(hook) == ""


async def test_a_half_typed_reply_survives_updates_leaving_and_a_refusal(home, session):
    hook = session.asks_which("A", "B")
    async with watch(home) as person:
        await person.sees("r reply")
        await person.press("r", *"half")
        Recorded(home, "Newcomer").ask("make new")
        await person.sees("make new")
        await person.press(*" a", "escape", "up", "down", "r", *" thought")
        session.fire("PostToolBatch")
        await person.sees("This is no longer here.")
        await person.press("enter")
        await person.sees("Nothing was sent.", "half a thought")
        assert await printed(hook) == ""


async def test_a_card_without_a_route_says_where_to_answer_and_can_be_dismissed(home):
    Recorded(home, "Deploy").ask("make deploy")
    async with watch(home) as person:
        await person.press("1")
        await until(lambda: person.screen().count("Answer in its terminal.") == 2)
        await person.press("x")
        await person.sees("Dismissed.", "still blocked")
    assert home.board()["needs"] == []


async def test_a_hand_kept_question_is_ticked_with_its_answer(home):
    home.write_progress("## shop\n### Launch\n- [?] Which day?\n- [ ] Announce\n")
    async with watch(home) as person:
        await person.press("r", *"Friday", "enter")
        await person.sees("Ticked: Which day?")
    assert "- [x] Which day? — Friday\n" in home.progress.read_text()


async def test_a_gate_is_approved_only_once_its_end_has_been_seen(home):
    items.post(home, "gate", request="".join(f"Task {n}\n" for n in range(60)) + "The last task")
    async with watch(home) as person:
        await person.sees("Task 0", "Approve")
        await person.press("1")
        await person.sees(person.board.words["readFirst"][:30])
        assert read_answer(home.paths, items.KEY) is None
        await person.press("G")
        await person.allow()
        await person.sees("continue shop-1 yourself")
    assert read_answer(home.paths, items.KEY) == {"digest": "first", "approve": True, "reason": ""}


@pytest.mark.parametrize("state", ["gate", "input"])
async def test_words_for_a_lifecycle_item_never_approve_it(home, state):
    items.post(home, state)
    async with watch(home) as person:
        await person.sees("Add a basket")
        await person.press("r", *"yes", "enter")
        answer = await until(lambda: read_answer(home.paths, items.KEY))
    assert answer == {"digest": "first", "approve": False, "reason": "yes"}


async def test_an_approval_is_withdrawn_and_an_item_is_sent_back(home):
    items.post(home, "paused", approved=True)
    async with watch(home) as person:
        await person.sees("Add a basket")
        await person.press("W")
        await person.sees("Withdraw your approval?", "shop-7")
        await person.press("enter")
        await person.sees("shop-7 goes back to its gate", "approval withdrawn")
        await person.press("F", "enter")
        await person.sees("Say what should change.")
        await person.press(*"tabs", "escape", "F", "enter")
        await person.sees("sent back; continue shop-1")
    assert items.returns(home) == ["", "tabs"]


async def test_a_paste_of_several_lines_is_sent_whole(home):
    promised = home.run("ask", "Which log?").stdout.split()[-1]
    async with watch(home) as watcher:
        await watcher.sees("Which log?")
        await watcher.press("r")
        watcher.app.post_message(Paste("first\nsecond"))
        await watcher.sees("first⏎second")
        await watcher.press("enter")
        await until(lambda: os.path.exists(promised))
    with open(promised) as answer:
        assert json.load(answer)["answer"] == "first\nsecond"


async def test_a_dismissal_is_undone_and_meanwhile_the_row_says_blocked(home):
    Recorded(home, "Release").ask("make release")
    async with watch(home, (140, 40)) as watcher:
        await watcher.sees("make release")
        await watcher.press("x")
        await watcher.sees("still blocked: Allow Bash? make release", "still blocks its agent")
        await watcher.press("u")
        await watcher.sees("Needs you 1", "The card is back.")


async def test_a_kept_answer_is_shown_beside_its_place_in_the_dialog(home):
    asked = [{"question": text, "options": [{"label": "Yes"}]} for text in ("Lint?", "Fuzz?")]
    hook = Attended(home, "one").asks("AskUserQuestion", questions=asked)
    async with watch(home) as watcher:
        await watcher.sees("1 of 2  Lint?", "2 of 2  Fuzz?")
        await watcher.press("1")
        await watcher.sees("✓ Yes", "answer kept")
        await watcher.press("n", "1")
        await until(lambda: hook.poll() is not None)
    assert '"Lint?": "Yes", "Fuzz?": "Yes"' in hook.stdout.read()


async def test_an_open_question_is_answered_on_its_row(home, session):
    session.stop("I fixed the bug, and all tests pass. Would you like me to also update the docs?")
    waiter = session.start_hook("Stop", "--await-reply")
    async with watch(home) as person:
        await person.sees("Nothing needs you", "update the docs?", "r reply")
        await person.press("r", "y", "e", "s", "enter")
        assert (await printed(waiter)).endswith("update the docs?”:\nyes")


async def test_an_overwrite_is_a_diff_and_a_late_approval_shows_the_new_one(home, session):
    file = home.project / "cart.py"
    file.write_text("def total():\n    return 10\n\ndef tax():\n    return 2\n")
    hook = session.asks("Write", file_path=str(file), content="def total():\n    return 11\n")
    async with watch(home, (130, 30)) as person:
        await person.sees("2 -     return 10", "2 +     return 11", "4 - def tax():", "+1 -4")
        assert person.marked() == ["10", "11"]
        file.write_text("def refund():\n    pass\n")
        await person.allow()
        await person.sees("- def refund():", "This is how it is now.")
        assert hook.poll() is None
        await person.allow()
        assert await decision(hook) == {"behavior": "allow"}


async def test_a_wider_scope_waits_until_its_rule_has_been_shown(home, session):
    rules = [{"toolName": "Bash", "ruleContent": f"make part-{n}:*"} for n in range(30)]
    offer = {
        "type": "addRules",
        "rules": rules,
        "behavior": "allow",
        "destination": "localSettings",
    }
    hook = session.asks("Bash", suggestions=[offer], command="make")
    async with watch(home) as person:
        await person.sees("1  Allow", "4  Always allow")
        await person.press("4", "4")
        await person.sees("Nothing was sent. Read to the end")
        assert hook.poll() is None
        await person.press("G")
        await person.sees("Bash(make part-29:*)", "settings.local.json")
        await person.press("4")
        assert (await decision(hook))["updatedPermissions"] == [offer]


@pytest.mark.parametrize("size", [(80, 24), (130, 40)])
async def test_an_option_is_not_chosen_before_what_it_means_was_shown(home, session, size):
    options = [{"label": name, "description": "It is safe. " * 12} for name in "ABC"]
    options.append({"label": "D", "description": "Production data is lost."})
    hook = session.asks("AskUserQuestion", questions=[{"question": "Which?", "options": options}])
    async with watch(home, size) as person:
        await person.sees("4  D")
        assert ("data is lost" in person.screen()) == (size != (80, 24))
        if size == (80, 24):
            await person.press("4")
            await person.sees("Nothing was sent.", "Production data is lost.")
        await person.press("4")
        assert await answer_to_which(hook) == "D"


async def test_a_card_that_cannot_be_answered_here_shows_its_request_and_no_options(home):
    Recorded(home, "Deploy").ask("make deploy")
    async with watch(home) as person:
        await person.sees("│ make deploy", "Answer in its terminal.")
        assert "Deny" not in person.screen()


async def test_a_key_does_not_land_on_a_card_that_has_only_just_appeared(
    home, processes, monkeypatch
):
    monkeypatch.setattr("agent_board.board.views.terminal.acting._REACTION_SECONDS", 3600)
    async with watch(home) as person:
        hook = Attended(home, "one").asks_which("A", "B")
        await person.sees("Which?")
        await person.pilot.press("tab", "2")
        await person.sees("only just appeared")
        assert hook.poll() is None
    hook.stdout.close()
