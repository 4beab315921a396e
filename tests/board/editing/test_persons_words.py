"""What a person writes in or around an agent's block survives, and shows as theirs."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.board.core.times import DAY
from agent_board.board.editing.choosing import by_key
from agent_board.board.editing.hand_kept import tick
from agent_board.board.editing.tidy import tidy
from agent_board.board.language import Words
from agent_board.board.markdown.blocks import render_session
from agent_board.board.markdown.progress import Progress
from agent_board.board.reader import Reading
from agent_board.board.store.sidecars import new_session
from agent_board.hooks.agents.shared.catching_up import observe
from agent_board.hooks.recording.reducer import reduce
from tests.support.board.editing import archives, as_released, edit, listed
from tests.support.drive import Session, journal, titles

END = "<!-- /auto"


@pytest.fixture(params=["new", "released"])
def session(request, home):
    session = Session(home).report("Ship it", "- [x] Build", "- [ ] Upload")
    if request.param == "released":
        as_released(home)
    return session


def finish_and_tidy(session):
    session.report("Ship it", "- [x] Build", "- [x] Upload").end()
    assert tidy(session.home.paths, time.time() + 9 * DAY) == 1
    assert "<!-- auto" not in session.home.progress.read_text()


@pytest.mark.parametrize("place", ["### Ship it", "- [x] Build", "- [ ] Upload", END])
def test_a_task_typed_anywhere_in_a_block_is_hand_kept(home, session, place):
    mine = "### My task\n> Before Friday\n- [ ] My step\nSome prose.\n"
    edit(home, place, mine + place)
    expected = [("", "My task", 0, 1), ("claude", "Ship it", 1, 2)]
    assert listed(home) == expected
    session.report("Ship it", "- [x] Build", "- [~] Upload")
    assert (listed(home), home.progress.read_text().count(mine)) == (expected, 1)
    finish_and_tidy(session)
    assert (listed(home), home.progress.read_text().count(mine)) == (expected[:1], 1)
    assert "My " not in archives(home)


def test_a_question_typed_in_a_block_is_a_card_that_outlasts_the_block(home, session):
    edit(home, END, f"- [?] Ask legal\n{END}")
    edit(home, "## project\n", "## project\n### Earlier\n- [ ] Other\n")
    (card,) = home.board()["needs"]
    assert (card["agent"], card["task"], card["text"]) == ("", "Ship it", "Ask legal")
    finish_and_tidy(session)
    assert home.board()["needs"] == [card]
    assert "Ask legal" not in archives(home)


def test_steps_typed_in_a_block_can_be_ticked_and_answered(home, session):
    edit(home, "- [ ] Upload", "  - [?] Ask legal\n- [ ] Upload\n- [ ] Tell Ann")
    (card,) = Reading(home.paths, Words("en"), observe, time.time()).board.cards
    tick(home.paths, by_key(card.row.key, card.step), time.time(), "They agree")
    home.call("tick", "ann")
    session.report("Ship it", "- [x] Build", "- [~] Upload")
    assert "Build\n  - [x] Ask legal — They agree\n- [~] Upload\n- [x] Tell Ann <!-- done" in (
        home.progress.read_text()
    )
    assert listed(home) == [("", "Ship it", 2, 2), ("claude", "Ship it", 1, 2)]
    assert journal(home)[1:] == ["project · Ship it · Ask legal", "project · Ship it · Tell Ann"]


def test_steps_just_after_a_block_do_not_join_the_task_before_it(home, session):
    edit(home, "## project\n", "## project\n### Earlier\n- [ ] Other\n")
    home.write_progress(home.progress.read_text() + "> Ours\n- [ ] Mine\n")
    finish_and_tidy(session)
    assert listed(home) == [("", "Earlier", 0, 1), ("", "Ship it", 0, 1)]
    assert "> Ours" in archives(home)


def test_a_note_stays_under_its_step_shows_on_cards_and_is_archived_with_the_task(home, session):
    note = "> Use the EU bucket\n```\n- [ ] Upload\n```\n"
    edit(home, "- [ ] Upload", f"{note}- [ ] Upload")
    session.report("Ship it", "- [x] Build", "- [x] Sign", "- [?] Upload")
    assert f"- [x] Build\n{note}- [x] Sign\n- [?] Upload\n{END}" in home.progress.read_text()
    assert [card["note"] for card in home.board()["needs"]] == ["Use the EU bucket"]
    finish_and_tidy(session)
    assert archives(home).count(note) == 1
    assert archives(home).index("Build") < archives(home).index(note)


def test_a_changed_title_is_honoured(home, session):
    edit(home, "### Ship it", "### Release 2.0")
    for mark in "~>":
        session.report("Ship it", "- [x] Build", f"- [{mark}] Upload")
        assert listed(home) == [("claude", "Release 2.0", 1, 2)]
    finish_and_tidy(session)
    assert titles(home.board("--days")["finished"]) == ["Release 2.0"]


def test_the_agents_own_renaming_and_ticking_are_not_taken_for_edits(home, session):
    session.report("Ship it all", "- [ ] Build", "- [x] Upload")
    body = home.progress.read_text().splitlines()[3:-1]
    assert body == ["### Ship it all", "- [ ] Build", "- [x] Upload"]


def test_a_changed_mark_is_kept_as_one_note_unless_the_agent_agrees(home, session):
    edit(home, "- [x] Build\n- [ ] Upload", "- [!] Build\n- [x] Upload")
    for _ in range(2):
        session.report("Ship it", "- [x] Build", "- [x] Upload", f"- [ ] At {time.time()}")
        assert "- [x] Build\n  > Your mark: [!] Build\n- [x] Upload\n" in home.progress.read_text()
        assert home.progress.read_text().count("Your mark") == 1
    finish_and_tidy(session)
    assert archives(home).count("Your mark") == 1


def test_a_mark_changed_after_the_last_write_reaches_the_archive(home, session):
    session.end()
    edit(home, "- [ ] Upload", "- [-] Upload")
    tidy(home.paths, time.time() + 9 * DAY)
    assert "Your mark: [-] Upload" in archives(home)


def test_a_project_heading_typed_in_a_block_breaks_nothing(home, session):
    edit(home, "- [ ] Upload", "## Home\n### Shed\n- [ ] Paint\n- [ ] Upload")
    Session(home, session_id="other").report("Other", "- [ ] a")
    session.report("Ship it", "- [x] Build", "- [~] Upload")
    expected = [("", "Shed", 0, 1), ("claude", "Other", 0, 1), ("claude", "Ship it", 1, 2)]
    assert listed(home) == expected
    session.report("Ship it", "- [x] Build", "- [x] Upload").end()
    tidy(home.paths, time.time() + 9 * DAY)
    assert home.progress.read_text().endswith("## Home\n### Shed\n- [ ] Paint\n")


def test_a_block_that_moves_to_another_project_leaves_their_task_behind(home, session):
    edit(home, END, f"> A note\n- [ ] Mine\n{END}")
    session.report("Ship it", project="shop")
    assert "- [ ] Upload\n> A note\n" in home.progress.read_text().partition("## shop")[2]
    assert [(row["project"], row["step"]) for row in home.board()["waiting"]] == [
        ("project", "Mine")
    ]


def test_a_lost_end_marker_is_put_back(home, session):
    edit(home, f"{END} session=claude.{session.id} -->\n", "\n### Mine\n- [ ] Upload\n")
    session.report("Ship it", "- [x] Build", "- [x] Upload")
    assert home.progress.read_text().endswith(f"{session.id} -->\n\n### Mine\n- [ ] Upload\n")
    assert listed(home) == [("", "Mine", 0, 1), ("claude", "Ship it", 2, 2)]


TYPED = st.sampled_from(
    [
        *("### Mine", "#### Deeper", "# Top", "## Other", "- [ ] mine", "1. [?] asked", "> note"),
        *("prose", "", "---", "```\n### Ours\n- [ ] a\n```", "<!--\n- [ ] b\n-->", "<!-- c -->"),
    ]
)
PLANS = st.lists(st.tuples(st.sampled_from(["todo", "doing"]), st.sampled_from("abc")), max_size=4)


@given(st.lists(st.tuples(PLANS, st.lists(st.tuples(st.integers(0, 30), TYPED))), max_size=4))
def test_any_typing_between_any_plans_keeps_their_lines_in_order_and_ours_once(rounds):
    session = {**new_session("codex", "s", 1.0), "project": "project"}
    pieces = [("## project", False)]  # each with whether the person typed it
    for plan, typing in [*rounds, ([("todo", "a")], [])]:
        steps = [{"status": status, "text": text} for status, text in plan]
        reduce(session, {"kind": "report", "title": "Ours", "steps": steps}, 1.0, "")
        progress = Progress("".join(f"{text}\n" for text, _ in pieces), only_session="codex.s")
        render_session(progress, session)
        written = progress.text()
        (block,) = [entry for entry in Progress(written).entries if entry.key]
        assert [(step["status"], step["text"]) for step in block.steps] == plan
        assert (block.title, block.retitled) == ("Ours", False)

        theirs, pieces = [text for text, typed in pieces if typed and text], []
        while written:
            typed = bool(theirs) and written.startswith(f"{theirs[0]}\n")
            pieces.append((theirs.pop(0) if typed else written.partition("\n")[0], typed))
            written = written[len(pieces[-1][0]) + 1 :]
        assert theirs == []
        assert sum(text[:3] == "- [" and not typed for text, typed in pieces) == len(plan)
        marker = next(at for at, (text, _) in enumerate(pieces) if text.startswith("<!-- auto"))
        for at, text in typing:
            pieces.insert(marker + 1 + at % (len(pieces) - marker), (text, True))
