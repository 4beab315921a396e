"""Flags, exit codes, settings and languages."""

import json
import os
import pty
import re
import shutil
import subprocess
import termios
from importlib.resources import files
from pathlib import Path

import pytest
from rich.cells import cell_len

from tests.support.drive import Session, titles
from tests.support.installed import DATA
from tests.support.sandbox import PROGRAM, need


def write_settings(home, content):
    Path(home.paths.config).mkdir(parents=True, exist_ok=True)
    Path(home.paths.settings).write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )


def at_a_terminal(home, *args, columns=80, env=None):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    subprocess.run([PROGRAM, *args], stdout=theirs, env={**home.env, **(env or {})}, check=True)
    os.write(theirs, b"\0")
    printed = b""
    while not printed.endswith(b"\0"):
        printed += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    return printed[:-1].decode()


def test_a_missing_file_is_an_empty_board_printed_as_one_line(home):
    printed = home.run("--json").stdout
    assert printed.endswith("}\n")
    assert printed.count("\n") == 1
    board = json.loads(printed)
    assert list(board) == [
        *("schemaVersion", "generatedAt", "lang", "counts", "needs", "working", "waiting"),
        *("stopped", "doneRecently", "doneToday", "notices"),
    ]
    assert not any(board["counts"].values())
    assert "agent-board setup" in home.run().stdout


@pytest.mark.parametrize(
    "flag",
    [
        "--serve",
        "--watch",
        "--tidy",
        "--keys",
        "--mcp",
        "--codex-event",
        "--codex-report",
        "--agent-status",
    ],
)
@pytest.mark.parametrize("progress", [None, "### Finished\n- [x] Would be stamped\n"])
def test_json_wins_over_every_mode_and_writes_nothing(home, flag, progress):
    if progress:
        home.write_progress(progress)
    before = home.files()
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "x"}
    for args in ([flag, "--json"], ["--json", flag, "--agent", "claude"]):
        assert json.loads(home.run(*args, stdin=event).stdout)["schemaVersion"] == 1
    assert home.files() == before


def test_json_before_a_command_that_has_no_json_form_changes_nothing(home):
    assert home.run("--json", "add", "Task", check=False).returncode == 1
    assert not home.progress.exists()


@pytest.mark.parametrize("days", ["0", "-1", "91", "1.5", "x", "", "1e1", "７", "1_0"])
def test_bad_days_exit_1_with_the_usage_line(home, days):
    done = home.run("--json", "--days", days, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("usage: agent-board")


def test_days_alone_means_seven(home):
    for ago in (6, 7):
        date = subprocess.check_output(
            ["date", "-u", "-d", f"-{ago} days", "+%F"], text=True, env=home.env
        ).strip()
        home.write_progress(f"### Task\n- [x] Step <!-- done {date} -->\n")
        assert len(home.board("--days", "--project", "(uncategorized)")["finished"]) == (ago == 6)
        assert len(home.board("--days", "8")["finished"]) == 1
    assert f"{date}  (uncategorized)  Task" in home.run("--days=90").stdout


@pytest.mark.parametrize(
    ("lang", "wording"), [("en", "Could not read the board: "), ("zh-CN", "无法读取看板：")]
)
def test_an_unreadable_board_is_one_redacted_error_object_and_exit_1(home, lang, wording):
    home.progress.mkdir(parents=True)
    done = home.run("--json", "--lang", lang, check=False)
    error = json.loads(done.stdout)
    assert (done.returncode, list(error), error["schemaVersion"]) == (
        1,
        ["schemaVersion", "error"],
        1,
    )
    assert error["error"].startswith(wording)
    assert "~/.local" in error["error"]
    assert str(home.path) not in done.stdout


def test_the_board_is_chosen_by_flag_then_environment_then_settings(home):
    for name in ("flag", "variable", "setting", "elsewhere/progress"):
        (home.path / name).parent.mkdir(exist_ok=True)
        (home.path / f"{name}.md").write_text(f"### {name}")
    write_settings(home, 'progress_file = "~/setting.md"')

    def chosen(*args, **env):
        return titles(json.loads(home.run("--json", *args, env=env).stdout)["waiting"])

    assert chosen("--progress-file", "../flag.md", AGENT_BOARD_FILE="~/variable.md") == ["flag"]
    assert chosen(AGENT_BOARD_FILE="~/variable.md") == ["variable"]
    assert chosen() == ["setting"]
    assert chosen(AGENT_BOARD_HOME=f"{home.path}/elsewhere") == ["elsewhere/progress"]


def test_shared_options_go_before_or_after_a_command(home):
    home.run("--progress-file", "mine.md", "add", "One")
    assert "加入" in home.run("add", "Two", "--progress-file", "mine.md", "--lang", "zh-CN").stdout
    assert titles(home.board("--progress-file", "mine.md")["waiting"]) == ["One", "Two"]


@pytest.mark.parametrize(
    ("args", "setting", "env", "lang"),
    [
        (["--lang", "zh-TW"], "zh-CN", {}, "zh-TW"),
        ([], "zh-CN", {"LANG": "zh_TW.UTF-8"}, "zh-CN"),
        ([], None, {"LANG": "zh_HK.UTF-8"}, "zh-TW"),
        ([], None, {"LANG": "en_GB", "LC_ALL": "zh_CN.GBK"}, "zh-CN"),
        ([], None, {"LANG": "de_DE.UTF-8"}, "en"),
    ],
)
def test_the_language_is_the_flag_then_the_setting_then_the_locale(home, args, setting, env, lang):
    if setting:
        write_settings(home, f'\ufeff# Mine\r\nlang\t= "{setting}"  ')
    assert json.loads(home.run("--json", *args, env=env).stdout)["lang"] == lang


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("lang = zh", "line 1"),
        ('lang = "fr"', "lang must be"),
        ("lang = 1", "lang must be"),
        ('langs = "en"', "langs"),
        ("lang".encode("utf-16"), "not UTF-8"),
    ],
)
def test_bad_settings_are_named(home, content, cause):
    write_settings(home, content)
    done = home.run(check=False)
    assert done.returncode == 1
    assert "config.toml" in done.stderr
    assert cause in done.stderr


def test_every_catalogue_has_the_same_messages_and_fields_in_each_language():
    def fields(lang):
        return {
            (path.name, key): set(re.findall(r"{\w+}", text))
            for path in (files("agent_board.board") / "messages" / lang).iterdir()
            if path.name != "errors.json"  # Its keys are the English.
            for key, text in json.loads(path.read_text()).items()
        }

    assert fields("en") == fields("zh-TW") == fields("zh-CN")


def test_a_mistyped_flag_exits_1_with_a_suggestion(home):
    done = home.run("--jsno", check=False)
    assert done.returncode == 1
    assert "did you mean --json?" in done.stderr


def test_a_closed_pipe_is_no_traceback(home):
    home.write_progress("### A task\n" * 20_000)
    done = subprocess.run(f"'{PROGRAM}' | head -n 1", shell=True, env=home.env, capture_output=True)
    assert (done.stdout, done.stderr) == (b"Nothing needs you.\n", b"")


def test_status_is_one_line_of_counts(home):
    assert home.run("--status").stdout == "all quiet\n"
    Session(home, session_id="a").prompt("#(rm -rf x)").ask()
    Session(home, session_id="b").prompt()
    assert home.run("--status").stdout == "1 asking · 1 working\n"


def test_colour_only_at_a_terminal_and_not_with_no_color(home):
    home.write_progress("### Plain \x1b[31m[bold]text\x1b]0;title\x07\n")
    assert "\x1b[1m" in at_a_terminal(home)
    for printed in (at_a_terminal(home, env={"NO_COLOR": "1"}), home.run().stdout):
        assert "Plain [bold]text" in printed
        assert "\x1b" not in printed


@pytest.mark.parametrize("columns", [50, 120])
def test_columns_line_up_with_wide_characters_and_fit_the_terminal(home, columns):
    chinese = (DATA / "boards/03-chinese/progress.md").read_text()
    home.write_progress(f"{chinese}\n## ascii\n### {'Long title ' * 20}\n- [ ] Step\n")
    lines = at_a_terminal(
        home, "--lang", "zh-TW", columns=columns, env={"NO_COLOR": "1"}
    ).splitlines()
    offsets = [cell_len(found[1]) for line in lines if (found := re.match(r"(.*) \d/\d ", line))]
    assert len(offsets) == 6
    assert len(set(offsets)) == 1
    assert max(map(cell_len, lines)) <= columns


def test_bash_completes_commands_and_flags(home):
    bash = need(shutil.which("bash"), "bash is not installed")
    script = home.run("completion", "bash").stdout
    (function,) = re.findall(r"complete .*-F (\S+)", script)
    for words, expected in (("set", "setup"), ("setup --dr", "--dry-run")):
        typed = f"COMP_WORDS=(agent-board {words}); COMP_CWORD={len(words.split())}"
        program = f'{script}\n{typed}; {function}; echo "${{COMPREPLY[@]}}"'
        done = subprocess.run([bash, "-c", program], env=home.env, capture_output=True, text=True)
        assert done.stdout.split() == [expected]
