"""Actions are checked against the files as they are now, not as a view last showed them."""

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.replies.deliveries import Reply
from tests.support.board.live import Recorded, board_on, titles

pytestmark = pytest.mark.anyio


async def seen(home, **options):
    """A board that is not following its files, like a view that has yet to catch up."""
    board = board_on(home, **options)
    await board.refresh()
    return board


async def test_a_request_that_was_replaced_takes_no_reply_and_no_dismissal(home):
    session = Recorded(home, "Deploy").ask("make staging")
    board = await seen(home)
    (card,) = board.state["needs"]
    session.ask("make production")
    assert (await board.reply(card["id"], Reply((0,)))).state == "stale"
    for action in (board.dismiss, board.whole_request):
        with pytest.raises(BoardError, match="already answered"):
            await action(card["id"])
    assert "make production" in board.state["needs"][0]["text"]


async def test_marking_a_turn_read_does_not_cover_a_later_turn(home):
    session = Recorded(home, "Review me").stop("First result.")
    board = await seen(home)
    (row,) = board.state["shelves"]["waiting"]
    session.event(kind="prompt", text="More").stop("Second result.")
    with pytest.raises(BoardError, match="has changed"):
        await board.mark_read(row["reviewId"])
    assert board.state["shelves"]["waiting"][0]["unread"]


async def test_a_step_is_ticked_by_its_listed_text_even_if_that_is_masked(home):
    secret = "ghp_" + "a1B2" * 9
    home.write_progress(f"## ops\n### Rotate\n- [ ] revoke {secret}\n- [ ] tell the team\n")
    board = await seen(home)
    (row,) = board.state["shelves"]["waiting"]
    assert secret not in row["steps"][0][1]
    await board.tick(row["key"], (0, row["steps"][0][1]))
    assert f"- [x] revoke {secret}\n- [ ] tell the team\n" in home.progress.read_text()


async def test_a_step_that_has_moved_is_not_mistaken_for_its_neighbour(home):
    home.write_progress("## ops\n### Rotate\n- [ ] one\n- [ ] two\n")
    board = await seen(home)
    edited = "## ops\n### Rotate\n- [ ] zero\n- [ ] one\n- [ ] two\n"
    home.write_progress(edited)
    with pytest.raises(BoardError, match="has changed"):
        await board.tick(board.state["shelves"]["waiting"][0]["key"], (0, "one"))
    assert home.progress.read_text() == edited


async def test_a_session_that_came_back_is_not_archived(home):
    session = Recorded(home, "Finished").stop().end()
    board = await seen(home)
    (row,) = board.state["shelves"]["done"]
    session.event(kind="prompt", text="One more thing")
    with pytest.raises(BoardError, match="not finished, stopped or idle"):
        await board.archive(row["key"])
    assert titles(board, "working") == ["Finished"]


async def test_a_project_narrows_the_board_and_its_history(home):
    for project in ("shop", "docs"):
        home.run("add", f"Close {project}", "--project", project)
        home.run("tick", f"Close {project}")
    board = await seen(home, project="SHOP")
    assert titles(board, "done") == ["Close shop"]
    assert [task["title"] for task in await board.history(7)] == ["Close shop"]
