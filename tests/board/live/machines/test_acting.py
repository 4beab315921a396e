"""A live board that follows another machine's, and acts on it."""

import shlex
import signal
import subprocess
from asyncio import create_task
from contextlib import asynccontextmanager

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.replies.deliveries import Reply
from tests.support.board import items
from tests.support.board.attended import Attended, decision
from tests.support.board.far import write_script
from tests.support.board.live import Recorded, board_on, titles, until, write_settings
from tests.support.board.watcher import watch
from tests.support.page.talking import commit_files

pytestmark = pytest.mark.anyio


@asynccontextmanager
async def following(far):
    far.follow()
    async with board_on(far.near) as board:
        await until(lambda: "Connecting" not in str(board.state["notices"]))
        yield board


async def open_card(board):
    def is_open():
        return [card for card in board.state["needs"] if card["reply"]["open"]]

    (card,) = await until(is_open)
    return card


async def test_a_request_is_read_whole_and_allowed_only_with_its_token(far, processes):
    command = "curl -u ann:hunter2 example.com " + "x" * 700
    hook = Attended(far.home, "one").asks("Bash", command=command)
    async with following(far) as board:
        card = await open_card(board)
        assert "hunter2" not in str(card)
        whole = await board.whole_request(card["id"])
        assert command in whole["text"]
        assert (await board.reply(card["id"], Reply((0,)), "")).state == "stale"
        assert hook.poll() is None
        reply = Reply((0,), via="terminal")
        assert (await board.reply(card["id"], reply, whole["token"])).state == "sent"
        assert not any(each["reply"]["open"] for each in board.state["needs"])
        assert (await decision(hook))["behavior"] == "allow"
        assert "terminal" in await board.answered_by(card["id"])
        assert (await board.reply(card["id"], Reply((1,)))).state == "stale"
    assert far.logins == 1


async def test_a_story_is_sent_back_on_its_own_machine(home, far):
    for each in (home, far.home):
        items.post(each, "paused", approved=True)
    async with following(far) as board:
        (key,) = (row["item"]["key"] for row in board.state["shelves"]["waiting"] if row["host"])
        assert "goes back to its gate" in await board.withdraw(key)
        await board.refine(key, "Use tabs.")
    assert (items.returns(home), items.returns(far.home)) == ([], ["", "Use tabs."])


async def test_the_far_machines_setting_against_replies_holds(far):
    write_settings(far.home, "replies = false")
    Attended(far.home, "one").ask("make")
    async with following(far) as board:
        (card,) = board.state["needs"]
        outcome = await board.reply(card["id"], Reply((1,)))
        assert (outcome.state, " off" in outcome.message) == ("not-delivered", True)
        with pytest.raises(BoardError, match=r"^box: .* off"):
            await board.send(card["session"], "Go on")


async def test_a_session_is_read_directed_and_stopped(far, processes):
    commit_files(far.home, {"shop.py": "old\n"})
    Attended(far.home, "one", "Build the shop")
    (far.home.project / "shop.py").write_text("new\n")
    async with following(far) as board:
        name = board.state["shelves"]["working"][0]["session"]
        detail = await board.session(name)
        assert (detail["session"], detail["turns"][0]["prompt"]) == (name, "Build the shop")
        assert (await board.diff(name))["files"][0]["patch"].endswith("-old\n+new")
        words = "Then 👩‍💻 test it,\nwith password=hunter2"
        assert (await board.send(name, words, "queue")).state == "sent"
        controls = await board.controls(name)
        assert await board.take_back(controls["outbox"][0]["id"]) == words
        with pytest.raises(BoardError, match=r"^box: "):
            await board.stop(name, "an earlier turn")
        assert (await board.stop(name, controls["stop"]["turn"])).state == "sent"


async def test_rows_that_move_or_stay_are_listed_as_they_are_there(far):
    sessions = {title: Recorded(far.home, title) for title in "ABC"}
    async with following(far) as board:
        for title, order in zip("ABAB", ("ACB", "BAC", "ABC", "BAC"), strict=True):
            sessions[title].event(kind="prompt", title=title, text=f"Please: {title}")
            await until(lambda order=order: titles(board, "working") == list(order))
        sessions["A"].stop()
        await until(lambda: titles(board, "working") == ["B", "C"])
    assert far.logins == 1


async def test_an_action_reaches_only_the_machine_of_its_row(home, far):
    for each in (home, far.home):
        each.write_progress(written := "## shop\n### Ship\tit\n- [ ] pack\n- [?] Now?\n")
    async with following(far) as board:
        (card,) = (card for card in board.state["needs"] if card["host"])
        await board.dismiss(card["id"])
        assert [card["host"] for card in board.state["needs"]] == [""]
        await board.restore(board.state["shelves"]["waiting"][0]["dismissed"][0])
        await board.tick(card["key"], (0, "pack"))
    assert "- [x] pack" in far.home.progress.read_text()
    assert home.progress.read_text() == written


async def test_a_session_is_resumed_on_its_own_machine(home, far):
    folder = far.home.path / "it's $(here)"
    folder.mkdir()
    Recorded(far.home, "Old work", cwd=str(folder)).end()
    write_script(far.program.with_name("claude"), 'echo "$HOME|$PWD|$*"')
    (far.home.path / ".profile").write_text('PATH="$HOME/.local/bin:$PATH"')
    async with following(far) as board:
        (row,) = (row for rows in board.state["shelves"].values() for row in rows)
        command = (await board.resume(row["session"]))["command"]
        assert await board.resume_command(row["key"]) == command
    assert shlex.split(command)[:2] == ["ssh", "-t"]
    options = {"env": home.env, "capture_output": True, "text": True, "start_new_session": True}
    done = subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, **options)
    assert done.stdout == f"{far.home.path}|{folder}|--resume Old-work\n"


async def test_an_answer_that_is_cut_off_is_unknown_until_the_host_is_back(far, processes):
    hook = Attended(far.home, "one").asks("Bash", command="make")
    async with following(far) as board:
        card, reply = await open_card(board), Reply((1,))
        (server,) = far.servers()
        server.send_signal(signal.SIGSTOP)
        answering = create_task(board.reply(card["id"], reply))
        await until(lambda: answering.get_coro().cr_await)
        far.program.rename(away := far.program.with_name("away"))
        server.kill()
        outcome = await answering
        assert (outcome.state, "may or may not" in outcome.message) == ("unknown", True)
        await until(lambda: board.state["notices"])
        assert (await board.outcome(card["id"], reply.id)).state == "unknown"
        assert "may still be waiting" in await board.answered_by(card["id"])
        with pytest.raises(BoardError, match="box is not connected, so nothing was sent"):
            await board.reply(card["id"], Reply((1,)))

        away.rename(far.program)
        assert (await open_card(board))["id"] == card["id"]
        assert (await board.outcome(card["id"], reply.id)).state == "stale"
    assert hook.poll() is None


async def test_a_host_passes_on_neither_its_own_remotes_nor_too_long_a_call(far):
    write_settings(far.home, 'remotes = ["elsewhere"]')
    Recorded(far.home, "Far work")
    async with following(far) as board:
        assert (titles(board, "working"), board.state["notices"]) == (["Far work"], [])
        name = board.state["shelves"]["working"][0]["session"]
        for text in ("x" * 300_000, "\ud83d"):
            with pytest.raises(BoardError, match="Nothing was sent"):
                await board.send(name, text)
        assert (await board.session(name))["title"] == "Far work"


async def test_the_terminal_board_answers_a_far_card_and_doubts_one_in_an_outage(far, processes):
    session = Attended(far.home, "one")
    hook = session.asks("Bash", command="make deploy")
    far.follow()
    async with watch(far.near) as person:
        await person.sees("│ make deploy", "2  Deny")
        await person.press("2")
        assert (await decision(hook))["behavior"] == "deny"
        far.program.unlink()
        far.servers()[0].kill()
        await person.sees("This may still be waiting there.")
