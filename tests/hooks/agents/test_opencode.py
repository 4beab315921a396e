"""Real events, played to the installed plugin under Node, give the right board after each one."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from agent_board.board.replies.deliveries import Reply
from tests.support.board.person import live_cards, live_replies
from tests.support.installed import DATA, capture, outline
from tests.support.sandbox import PROGRAM, need, wait_until

# One board for each hook process that the plugin starts: for the start, the prompt, the title,
# and then one for each tool call, dialog, answer and ending.
BOARDS = {
    "opencode/headless-api-error": "- W W ! !",
    "opencode/headless-permission": "- W W W W W w S",
    "opencode/headless-resume": "- W W w D",
    "opencode/headless-todos-context": "- W W W W W w S",
    "opencode/tui-api-error": "- W W !",
    "opencode/tui-api-retry": "- W W W W w",
    "opencode/tui-edit-permission": "- W W ? W W w",
    "opencode/tui-interrupt-model": "- W W w",
    "opencode/tui-permission-allowed": "- W W ? W W w",
    "opencode/tui-permission-refused": "- W W ? W W w",
    "opencode/tui-plugin-rejects-with-message": "- W W ? W W w",
    "opencode/tui-prompt-while-busy": "- W W W W W W w",
    "opencode/tui-question-answered": "- W W ? W W w",
    "opencode/tui-question-dismissed": "- W W ? W W w",
    "opencode/tui-subagent": "- W W W W W w",
    "opencode/tui-terminal-closed-with-dialog-open": "- W W ? w S",
    "opencode/tui-todos": "- W W W W w",
    "opencode2/headless": "- W W w D",
    "opencode2/tui-api-error": "- W !",
    "opencode2/tui-interrupt-model": "- W w",
    "opencode2/tui-permission-allowed": "- W W ? W W w",
    "opencode2/tui-plugin-wakes-idle": "- W w W w",
    "opencode2/tui-question-answered": "- W ? W W w",
    "opencode2/tui-terminal-closed-with-dialog-open": "- W ?",
}


def play(home, name, *, rows=None, **env):
    """Starts the stand-in, which runs until the plugin has nothing left to do."""
    folder, scenario = name.split("/")
    # Under this name Node takes it for a module; OpenCode needs no such hint.
    plugin = shutil.copy(home.path / ".config/opencode/plugins/agent-board.js", home.path / "p.mjs")
    node = need(shutil.which("node"), "Node.js is not installed")
    version2 = folder == "opencode2"
    script = home.path / "capture.json"
    script.write_text(json.dumps(rows or capture(folder, scenario)))
    with script.open() as stdin:
        return subprocess.Popen(
            [node, Path(__file__).with_name("replay.mjs"), *["serve", "--service"] * version2],
            stdin=stdin,
            env={**home.env, "PLUGIN": str(plugin), "MAJOR": "2" if version2 else "1", **env},
            cwd=home.project,
            start_new_session=True,
        )


def until(name, event):
    rows = capture(*name.split("/"))
    return rows[: [row["event"] for row in rows].index(event) + 1]


@pytest.fixture(autouse=True)
def _connected(home, processes):
    home.call("setup", "opencode")


@pytest.fixture
def boards(home):
    """Has each hook followed by a reading of the board, and returns a reader of those."""
    launcher, log = Path(home.paths.launcher), home.path / "boards"
    real = shutil.copy(launcher, home.path / "launcher")
    read = f"{shlex.quote(str(PROGRAM))} --json >>{shlex.quote(str(log))} 2>&1"
    hook = f'{shlex.quote(str(real))} "$@"'
    # The hook's parent is this script and so ends with it; the board must see Node's pid instead.
    Path(real).write_text(launcher.read_text().replace('"$PPID"', '"$HOST"'))
    launcher.write_text(f'#!/bin/sh\n[ -z "$4" ] || exit 0\nHOST=$PPID {hook}\n{read}\n')

    def readings():
        text, decoder = log.read_text(), json.JSONDecoder()
        while text := text.lstrip():
            board, end = decoder.raw_decode(text)
            yield board
            text = text[end:]

    return readings


def test_every_capture_is_replayed():
    files = DATA.glob("captures/opencode*/*.jsonl")
    assert {f"{path.parent.name}/{path.stem}" for path in files} == BOARDS.keys()


@pytest.mark.parametrize("name", BOARDS)
def test_a_capture_gives_the_right_boards(home, boards, name):
    assert play(home, name).wait(120) == 0
    assert " ".join(map(outline, boards())) == BOARDS[name]


def test_an_edit_is_asked_by_its_file_and_read_whole_with_its_diff(home, person):
    name = "opencode/tui-edit-permission"
    play(home, name, rows=until(name, "permission.asked"))
    shown, _ = person.read_whole(person.card("project/c.txt"))
    assert "\n  +hi\n" in shown


@pytest.mark.parametrize(
    ("name", "event", "reply"),
    [
        ("opencode/tui-permission-refused", "permission.asked", Reply((1,))),
        ("opencode/tui-api-error", "session.idle", Reply(text="Go on")),
    ],
)
def test_a_reply_that_opencode_refuses_is_not_delivered_and_can_be_sent_again(
    home, person, name, event, reply
):
    play(home, name, rows=until(name, event))
    person.card("")
    (card,) = live_cards(home)
    assert live_replies(home).send(card, reply).state == "sent"
    wait_until(lambda: live_replies(home).receipt(card.id) == "not-delivered")
    wait_until(lambda: live_replies(home).status(card)["open"])


def test_without_the_private_client_a_dialog_is_shown_but_gets_no_waiter(home, boards):
    name = "opencode/tui-question-answered"
    launcher = Path(home.paths.launcher)
    # A waiter for messages starts in any case.
    noting = """|| { grep -q '"hook_event_name":"question"' && touch waited; exit 0; }"""
    launcher.write_text(launcher.read_text().replace("|| exit 0", noting))
    rows = until(name, "question.asked")
    play(home, name, rows=rows, NO_PRIVATE_CLIENT="1").wait(120)
    assert outline(list(boards())[-1]) == "?"
    assert not (home.project / "waited").exists()
    play(home, name, rows=rows).wait(120)
    assert (home.project / "waited").exists()


def test_a_question_that_takes_only_its_options_refuses_own_words(home, person):
    name = "opencode/tui-question-answered"
    rows = until(name, "question.asked")
    rows[-1]["payload"]["properties"]["questions"][0]["custom"] = False
    play(home, name, rows=rows)
    assert "only its options" in person.refused(person.card("Which database?"), "--text", "No!")


@pytest.mark.parametrize("compacts", [True, False])
def test_a_context_overflow_is_stuck_only_if_no_compaction_follows(home, boards, compacts):
    rows = capture("opencode", "tui-api-error")
    at = [row["event"] for row in rows].index("session.error")
    rows[at] = json.loads(json.dumps(rows[at]).replace("APIError", "ContextOverflowError"))
    if compacts:
        rows.insert(
            at + 1, json.loads(json.dumps(rows[at]).replace("session.error", "session.compacted"))
        )
    assert play(home, "opencode/tui-api-error", rows=rows).wait(120) == 0
    assert ("!" in map(outline, boards())) != compacts
