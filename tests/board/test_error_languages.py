"""Whatever goes wrong on a Chinese board is said in Chinese."""

import ast
import errno
import json
import os
import re
from pathlib import Path

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.language import Words
from agent_board.board.store.settings import _KINDS
from agent_board.cli.parser import IN_ENGLISH
from tests.support.board.live import board_on
from tests.support.sandbox import CHECKOUT

CHINESE = ("zh-TW", "zh-CN")
# These are caught where they are raised, or name a message of another catalogue.
NEVER_SHOWN = ("ValueError", "TypeError", "MismatchError")
OF_ARGUMENTS = "argparse.ArgumentTypeError"  # These are in English, as help is.


def sentences(node):
    """The English in an expression, with a number for each part that varies."""
    match node:
        case ast.Constant(value=str(text)):
            yield text
        case ast.JoinedStr(values=parts):
            yield "".join(part.value if isinstance(part, ast.Constant) else "7" for part in parts)
        case ast.BoolOp() | ast.BinOp() | ast.IfExp():
            for child in ast.iter_child_nodes(node):
                yield from sentences(child)


def raised_texts():
    """Of every error that the board, an agent's adapter or a command makes."""
    folders = ("board", "hooks/agents", "cli/commands")
    paths = (path for folder in folders for path in CHECKOUT.glob(f"{folder}/**/*.py"))
    for path in paths:
        if path.parent.name == "commands" and path.name.startswith(IN_ENGLISH):
            continue
        tree = ast.parse(path.read_text())
        constants = {ast.unparse(n.targets[0]): n.value for n in tree.body if type(n) is ast.Assign}
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args):
            name = ast.unparse(call.func)
            if name.endswith(("Error", "super().__init__")) and name not in (
                *NEVER_SHOWN,
                OF_ARGUMENTS,
            ):
                given = constants.get(ast.unparse(call.args[0]), call.args[0])
                yield from (text for text in sentences(given) if re.search("[a-z]+ [a-z]", text))


def is_chinese(text):
    return bool(re.search("[\u4e00-\u9fff]", text))


@pytest.mark.parametrize("lang", CHINESE)
def test_every_error_in_the_source_has_a_translation(lang):
    """If this fails, add the sentence to `board/messages/*/errors.json`."""
    words, texts = Words(lang), list(raised_texts())
    assert "there is nothing to undo" in texts
    texts += [expected for _, expected in _KINDS.values()]
    assert [text for text in texts if not is_chinese(words.reason(text))] == []


@pytest.mark.parametrize("lang", CHINESE)
def test_a_translation_keeps_every_field(lang):
    catalogue = json.loads((CHECKOUT / f"board/messages/{lang}/errors.json").read_text())
    for english, chinese in catalogue.items():
        assert sorted(re.findall(r"{\w+}", english)) == sorted(re.findall(r"{\w+}", chinese))


@pytest.mark.parametrize("code", [errno.EACCES, errno.ENOSPC, errno.EROFS, errno.EDQUOT, errno.EIO])
def test_the_systems_own_errors_are_translated_inside_a_message_too(code):
    error = OSError(code, os.strerror(code), "/{board}/progress.md")
    said = Words("zh-TW").say("readFailed", reason=error)
    assert "/{board}/progress.md" in said
    assert error.strerror not in said


def test_another_programs_words_stay_as_they_are():
    assert Words("zh-CN").reason("fatal: bad object {x}") == "fatal: bad object {x}"


@pytest.mark.parametrize("lang", CHINESE)
@pytest.mark.anyio
async def test_a_live_boards_refusals_and_failures_are_in_its_language(home, lang):
    board = board_on(home, lang=lang)
    actions = [
        lambda: board.add("家", " "),
        lambda: board.add("家", "事", due="3/4"),
        lambda: board.tick("/家/事/1"),
        lambda: board.archive("/家/事/1"),
        lambda: board.restore_task("0"),
        lambda: board.undo("0"),
        lambda: home.write_progress(b"\xff") or board.add("家", "事"),
    ]
    for action in actions:
        with pytest.raises(BoardError) as refused:
            await action()
        assert is_chinese(str(refused.value))
    assert is_chinese(board.state["error"])
    assert "is not" not in board.state["error"]


def test_a_commands_errors_follow_the_flag_the_settings_and_the_locale(home):
    def complaint(*arguments, **env):
        done = home.call(*arguments, env=env, check=False)
        assert done.returncode == 1
        return done.stderr

    assert complaint("undo") == "agent-board: there is nothing to undo\n"
    assert is_chinese(complaint("tick", "nothing", "--lang", "zh-TW"))
    assert is_chinese(complaint("restore", "nothing", LANG="zh_CN.UTF-8"))
    os.makedirs(home.paths.config)
    settings = Path(home.paths.settings)
    settings.write_text('lang = "zh-CN"')
    assert not is_chinese(complaint("undo", "--lang", "en"))
    home.write_progress(b"\xff")
    assert is_chinese(complaint())
    settings.write_text("ignore = 1")
    assert is_chinese(complaint("usage", "--lang", "zh-TW"))
