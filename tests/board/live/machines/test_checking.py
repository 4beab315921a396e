"""What another machine sends is trusted no more than what an agent wrote."""

import asyncio
import itertools
import json
import re
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent_board.board.core.cleaning import clean
from agent_board.board.language import Words
from agent_board.board.live.machines.checking import Checker
from agent_board.board.live.state import empty_state, merged
from agent_board.board.views.page.frames import View, frame_of
from agent_board.board.views.text import TextBoard
from agent_board.cli.demo.board import demo_board
from tests.support.board.far import HELLO
from tests.support.board.live import Recorded, board_on
from tests.support.faults.mutations import damaged, examples, mutated_bytes, mutated_json, seeded

NASTY = "a\x1b[2J\u202e password=hunter2xyz\r"
CHECKER = Checker("box", "box ")


@pytest.fixture
def frame(home):
    home.write_progress("## shop\n### Ship\n- [x] pack\n- [ ] post\n")
    Recorded(home, "Asks").ask("make")
    Recorded(home, "Ended").stop("Done. Want me to add tests?")
    board = board_on(home)
    asyncio.run(board.refresh())
    return json.loads(json.dumps(board.state))


@pytest.mark.parametrize("lang", ["en", "zh-TW"])
def test_all_that_a_real_board_sends_comes_through_as_it_is(lang):
    def placed(sent):
        text = json.dumps(sent).replace('"name": "b:', '"name": "')
        return json.loads(
            text.replace('"host": ""', '"host": "b"').replace('"place": "b:', '"place": "')
        )

    async def compare(board):
        await board.refresh()
        checker, sent = Checker("b", ""), placed(board.state)
        assert placed(checker.frame(sent)) == sent
        rows = [*sent["needs"], *(row for rows in sent["shelves"].values() for row in rows)]
        asked = [("whole_request", card["id"]) for card in sent["needs"] if card["reply"]["open"]]
        names = {row["session"] for row in rows} - {""}
        asked += itertools.product(("session", "diff", "controls"), names)
        assert len(asked) > 20
        for action, name in asked:
            sent = placed(await getattr(board, action)(name))
            assert placed(checker.result(action, sent)) == sent

    with demo_board(Words(lang, "live")) as board:
        asyncio.run(compare(board))


def test_a_hosts_text_is_cleaned_and_clipped_here_too(far, frame):
    card = frame["needs"][0]
    card |= {"text": NASTY, "task": "y" * 600, "host": "", "added later": 1}
    card["remarks"] = [["z " * 5000, "red"]]
    far.says(HELLO, {"frame": frame | {"error": "No disk"}})
    printed = far.call().stdout
    assert "a password=•••\n" in printed
    assert "box: No disk" in printed
    assert max(map(len, printed.split("\n"))) < 700


@pytest.mark.parametrize(
    "change",
    [
        {"id": "a\nb"},
        {"session": "x" * 201},
        {"source": "two words"},
        {"remarks": [["text", "link https://example.com"]]},
        {"steps": [["done x", "text"]]},
        {"descriptions": []},
        {"actions": ["format"]},
        {"options": [], "descriptions": []},
    ],
)
def test_a_card_that_a_view_could_not_draw_is_refused(frame, change):
    CHECKER.frame(frame)
    frame["needs"][0] |= change
    with pytest.raises(ValueError):  # noqa: PT011
        CHECKER.frame(frame)


@settings(suppress_health_check=list(HealthCheck))
@given(st.data())
def test_a_damaged_frame_is_refused_or_can_be_drawn(frame, data):
    try:
        state = CHECKER.frame(data.draw(mutated_json(frame)))
    except ValueError:
        return
    words = Words("en")
    TextBoard(words, width=80, colour=True).add_machine("box", state)
    frame_of(merged(empty_state(), state), View(query="a"), words)
    for card in state["needs"]:
        assert (card["id"][:4], card["host"], card["text"]) == ("box ", "box", clean(card["text"]))


@pytest.fixture(scope="module")
def results():
    """What a real board answers, by action."""

    async def ask(board):
        await board.refresh()
        cards = [card for card in board.state["needs"] if card["reply"]["open"]]
        asked = [("whole_request", card["id"]) for card in cards]
        names = {card["session"] for card in cards} - {""}
        asked += itertools.product(("session", "diff", "controls"), sorted(names))
        return [(action, await getattr(board, action)(name)) for action, name in asked]

    with demo_board(Words("en", "live")) as board:
        return json.loads(json.dumps(asyncio.run(ask(board))))


@seeded(100)
def test_a_damaged_result_is_refused_or_clean(results, random):
    action, sent = random.choice(results)
    with suppress(ValueError):
        shown = json.dumps(CHECKER.result(action, damaged(sent, random)))
        assert not re.search(r"\\u001b|\\u0000|\bNaN\b|\bInfinity\b", shown)


@examples(10)
@given(st.data())
def test_a_damaged_line_shows_a_board_or_says_why_not(far, frame, data):
    lines = "".join(f"{json.dumps(each)}\n" for each in (HELLO, {}, {"id": 1}, {"frame": frame}))
    (said := far.home.path / "said").write_bytes(data.draw(mutated_bytes(lines.encode())))
    far.answers_with(f"cat {said}")
    done = far.call(check=False)
    assert "box" in done.stdout + done.stderr
    assert "\x1b" not in done.stdout + done.stderr


def test_a_row_may_stand_for_one_of_the_frame_before(frame):
    checker = Checker("box", "box ")
    (row, *_) = checker.frame(frame)["shelves"]["waiting"]
    frame["shelves"]["waiting"] = [0]
    assert checker.frame(frame)["shelves"]["waiting"] == [row]
    frame["shelves"]["waiting"] = [1]
    with pytest.raises(ValueError):  # noqa: PT011
        checker.frame(frame)


def test_a_whole_request_hides_nothing_and_its_two_forms_agree():
    part = {"kind": "command", "label": "Bash", "text": NASTY}
    sent = {"folder": "/a\nb", "text": "harmless", "token": "t", "parts": [part], "scopes": []}
    whole = CHECKER.result("whole_request", sent)
    assert whole["text"] == "Bash\n  $ a⟨U+001B⟩[2J⟨U+202E⟩ password=hunter2xyz⟨U+000D⟩"
    assert whole["folder"] == "/a⟨U+000A⟩b"


def test_a_diff_and_an_outcome_are_cleaned():
    file = {"path": NASTY, "status": "added", "added": 1, "removed": 0, "note": NASTY}
    changes = {"summary": NASTY, "notes": [NASTY], "files": [file | {"patch": f"+{NASTY}\n+b"}]}
    shown = repr(CHECKER.result("diff", changes))
    shown += repr(CHECKER.result("stop", {"state": "sent", "message": NASTY}))
    assert [bad for bad in ("\\x1b", "\\u202e", "\\r", "hunter2") if bad in shown] == []
    assert "\\n+b" in shown


@pytest.mark.parametrize("line", ["a\nb", "a\\'; b"])
def test_a_resume_command_that_could_leave_its_quotes_is_refused(line):
    with pytest.raises(ValueError):  # noqa: PT011
        CHECKER.result("resume_command", line)
