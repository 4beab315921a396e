"""What people type, right or wrong."""

import subprocess

import pytest

from tests.support.sandbox import PROGRAM


@pytest.mark.parametrize(
    "words",
    [
        ["Task", "--project", "Home", "-1 step"],
        ["--project", "Home", "--", "Task", "-1 step"],
        ["Task", "--project", "Home", "--", "--lang"],
    ],
)
def test_words_may_come_after_flags(home, words):
    home.run("add", *words)
    assert home.progress.read_text() == f"## Home\n\n### Task\n- [ ] {words[-1]}\n"


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["stup"], "did you mean setup?"),
        (["setup", "--dryrun"], "did you mean --dry-run?"),
        (["lifecycle", "status", "--jsn"], "usage: agent-board lifecycle status"),
        (["--lang", "en", "stup"], "unknown command 'stup'; did you mean setup?"),
        (["watch"], "did you mean --watch?"),
        (["uninstall"], "did you mean setup --remove?"),
        (["-v"], "did you mean --version?"),
        (["lifecycle", "aprove", "x"], "not 'aprove'; did you mean approve?"),
        (["usage", "--by", "week"], "--by is one of day, project, model, session, not 'week'\n"),
        (["add"], "required: TITLE\nFor examples, run: agent-board add --help"),
        (["tick", "buy", "oat", "milk"], "'milk'; put text that has spaces in quotes"),
        (["doctor", "claude"], "'claude'; only options go here"),
        (["--watch", "--serve"], "do not go together"),
        (["--port", "1"], "go with --serve"),
        (["--days", "3", "search", "x"], "--days does not go with search"),
        (["--project", "x", "send", "y", "Go"], "--project does not go with send"),
        (["--watch", "sessions"], "--watch does not go with sessions"),
        (["--tidy", "--project", "x"], "takes no filter"),
        (["--status", "--remote", "box"], "only this machine"),
    ],
)
def test_a_mistake_exits_1_and_says_what_would_work(home, args, said):
    done = home.call(*args, check=False)
    assert done.returncode == 1
    assert said in done.stderr


def test_help_is_a_command_too_and_minds_no_closed_pipe(home):
    assert home.run("help", "add").stdout == home.run("add", "--help").stdout
    done = subprocess.run(
        f"'{PROGRAM}' --help | true", shell=True, env=home.env, capture_output=True
    )
    assert done.stderr == b""


def test_setting_up_something_that_has_no_hooks_raises_no_notice(home):
    home.run("setup", "callee")
    assert home.board()["notices"] == []


def test_a_host_is_never_read_as_an_option_of_ssh(home):
    done = home.run("--remote=-V", check=False)
    assert done.returncode == 1
    assert "is not an ssh host" in done.stderr
