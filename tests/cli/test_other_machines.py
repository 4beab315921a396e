"""The commands that take `--remote`."""

import json
import re

import pytest

from agent_board.board.live.state import empty_state
from tests.support.board.attended import Attended
from tests.support.board.far import HELLO
from tests.support.board.live import Recorded
from tests.support.page.talking import commit_files

IN_AGENT = {"CLAUDECODE": "1"}


def card_in(printed):
    return re.search(r"^([0-9a-f]{8})  ", printed, re.MULTILINE)[1]


def test_a_far_request_is_listed_read_and_allowed(home, far, processes):
    hook = Attended(far.home, "one").asks("Bash", command="make deploy")
    far.follow()
    near, listed = home.call("answer").stdout.split("== box ==")
    assert "Nothing needs you" in near
    assert "To answer: agent-board --remote box answer CARD" in listed
    card = card_in(listed)
    there = far.home.call("answer", card).stdout
    assert f"[1] Allow\n[2] Deny\nTo answer: agent-board answer {card} " in there
    assert far.call("answer", card).stdout == there.replace(" answer ", " --remote box answer ")

    refused = far.call("answer", card, "Allow", check=False)
    assert ("$ make deploy" in refused.stdout, hook.poll()) == (True, None)
    far.call("answer", card, "Allow", "--seen", refused.stderr.split()[-1])
    assert json.load(hook.stdout)["hookSpecificOutput"]["decision"]["behavior"] == "allow"


def test_a_far_card_is_dismissed_and_brought_back(far):
    far.home.call("ask", "Deploy?", "Yes")
    card = card_in(far.call("answer").stdout)
    assert f"--remote box answer {card} --undo" in far.call("answer", card, "--dismiss").stdout
    assert far.home.board()["needs"] == []
    far.call("answer", card, "--undo")
    assert len(far.home.board()["needs"]) == 1


def test_a_far_session_reads_as_it_does_there(home, far):
    commit_files(far.home, {"shop.py": "old\n"})
    Attended(far.home, "one", "Build the shop").stop("Built.\n\nShall I deploy it?")
    (far.home.project / "shop.py").write_text("new\n")
    for command in (["sessions"], ["show", "shop"], ["diff", "shop"]):
        printed = far.call(*command).stdout.replace("box:", "").replace(" --remote box", "")
        assert printed == far.home.call(*command).stdout
    missing = home.call("show", "nothing", "--remote", "box", check=False)
    assert missing.stderr.startswith("agent-board: box: ")


def test_a_far_session_is_sent_to_and_stopped(far):
    Attended(far.home, "one", "Build the shop")
    hint = far.call("send", "shop", stdin="Then test it").stdout
    assert "Then test it" in far.home.call("send", "shop", "--list").stdout
    assert "Then test it" in far.call("send", "shop", "--list").stdout
    taking_back = hint.partition("agent-board --remote box ")[2].split()
    assert far.call(*taking_back).stdout == "Then test it\n"
    far.call("stop", "shop")
    assert "stopAsked" in next(far.home.path.rglob("claude.one.json")).read_text()


def test_a_far_session_is_resumed_and_jumped_to_there(far):
    Recorded(far.home, "Old work").end()
    Recorded(far.home, "New work")
    assert far.call("resume", "old").stdout.startswith("ssh -t -oRemoteCommand=none -- box ")
    assert "box: no tmux pane" in far.call("jump", "new", check=False).stderr


def test_an_instruction_that_is_cut_off_fails_and_is_printed_back(far):
    found = json.dumps({"id": 1, "result": "claude.one"})
    far.says(HELLO, {"frame": empty_state()}, then=f"read call; echo '{found}'; read call")
    done = far.call("send", "one", stdin="My long text", check=False)
    assert (done.returncode, done.stdout) == (1, "My long text\n")
    assert "may or may not have gone through" in done.stderr


@pytest.mark.parametrize("command", ["answer 12345678 1", "send one Hello", "stop one"])
def test_an_agent_is_refused_before_any_login(far, command):
    done = far.call(*command.split(), env=IN_AGENT, check=False)
    assert (done.returncode, "Only the person" in done.stderr, far.logins) == (1, True, 0)


@pytest.mark.parametrize("command", ["add Chore", "stop one --remote other", "sessions --json"])
def test_a_command_that_cannot_go_to_the_host_does_not_run_here_instead(home, far, command):
    done = far.call(*command.split(), check=False)
    assert (done.returncode, done.stdout, far.logins) == (1, "", 0)
    assert not home.progress.exists()
