"""`diff`, on real repositories."""

import os
import shutil
import subprocess

import pytest

from agent_board.board.sessions import changes
from tests.support.repository import Repository, tick

NOT_ITS_EDIT = "or someone else changed it"


@pytest.fixture
def repo(home):
    repo = Repository(home)
    repo.commit({"app.py": "old\n", "notes.md": "notes\n", ".gitignore": "*.log\n"}, seconds=-60)
    return repo


def diff(home, *flags, name="one", **options):
    """The lines under each file's heading, by that heading; the summary is the first."""
    parts = home.call("diff", name, *flags, **options).stdout.strip().split("\n\n")
    assert ("Git could not be read" in parts[0]) == ("PATH" in options.get("env", {}))
    return {head: rest for head, _, rest in (part.partition("\n") for part in parts)}


def test_committed_uncommitted_and_new_files_are_shown_and_older_changes_are_not(home, repo):
    (repo.root / "notes.md").write_text("mine\n")
    (repo.root / "draft.txt").write_text("mine\n")
    session = repo.begin().writes(repo.root / "app.py", "first\n")
    repo.git("commit", "-m", "Work", "app.py")
    session.writes(repo.root / "app.py", "second\n").writes(repo.root / "new.py", "new\n")
    (repo.root / "built.txt").write_text("a\nb")
    (repo.root / "run.log").write_text("noise\n")
    shown = diff(home)
    assert NOT_ITS_EDIT in shown.pop("built.txt  added  +2 -0")
    assert shown == {
        "3 files, +4 -1": "",
        "app.py  changed  +1 -1": "@@ -1 +1 @@\n-old\n+second",
        "new.py  added  +1 -0": "@@ -0,0 +1,1 @@\n+new",
    }
    assert "\x1b[32m+second" in home.call("diff", "one", "--color").stdout
    assert "second" not in home.call("diff", "one", "--stat").stdout
    assert "Edited: new.py, app.py" in home.call("show", "one").stdout


def test_every_kind_of_file_is_listed_under_its_own_name(home, repo):
    odd = 'a "b"\nc.txt'
    repo.commit({odd: "x\n", "gone": "x\ny\n", "link": "1\n", "dos": "a\r\n"}, seconds=-50)
    repo.begin()
    repo.git("mv", "notes.md", "read me.md")
    (repo.root / "gone").unlink()
    (repo.root / "link").unlink()
    (repo.root / "link").symlink_to("/etc/passwd")
    (repo.root / "new link").symlink_to("/etc/passwd")
    (repo.root / odd).write_text("x\rdiff --git a/z b/z\x1b[2J\n")
    (repo.root / "dos").write_text("b\r\n")
    (repo.root / "app.py").write_bytes(b"\0\1")
    (repo.root / "big").write_text("x" * 2_000_000)
    (repo.root / ".env").write_text("DB_PASSWORD=hunter2secret\n")
    os.mkfifo(repo.root / "pipe")
    shown = {head.split("  ")[0]: f"{head}\n{rest}" for head, rest in diff(home).items()}
    assert "renamed  +0 -0\n  Renamed from notes.md" in shown["read me.md"]
    assert "deleted  +0 -2" in shown["gone"]
    assert "+/etc/passwd" in shown["link"]
    assert shown["new link"].endswith("+/etc/passwd")
    assert shown['a "b"⟨U+000A⟩c.txt'].endswith("+x⟨U+000D⟩diff --git a/z b/z⟨U+001B⟩[2J")
    assert shown["dos"].endswith("-a\n+b")
    assert "not text" in shown["app.py"]
    assert "over 1 MiB" in shown["big"]
    assert "hunter2" not in shown[".env"]


def test_a_shared_worktree_says_whose_edit_each_file_is(home, repo):
    repo.begin().writes(repo.root / "app.py", "mine\n")
    other = repo.begin("Write the guide", "two").writes(repo.root / "notes.md", "theirs\n")
    other.writes(repo.root / "app.py", "both\n")
    shown = diff(home)
    assert "shares its worktree with “Write the guide”" in shown["2 files, +2 -2"]
    assert "“Write the guide” edited it too" in shown["app.py  changed  +1 -1"]
    assert "“Write the guide” edited it;" in shown["notes.md  changed  +1 -1"]


def test_lines_that_were_uncommitted_before_it_began_are_not_passed_off_as_its_own(home, repo):
    (repo.root / "app.py").write_text("old\nmine\n")
    repo.begin().writes(repo.root / "app.py", "new\nmine\n")
    assert "do not explain every line" in diff(home)["app.py  changed  +2 -1"]


def test_edits_that_were_put_back_count_as_no_lines(home, repo):
    repo.begin().writes(repo.root / "app.py", "new\n").writes(repo.root / "app.py", "old\n")
    shown = diff(home)
    assert list(shown) == ["1 file, +0 -0", "app.py  changed  +0 -0"]
    assert shown["app.py  changed  +0 -0"].endswith("-new\n+old")


def test_half_a_private_key_hides_nothing_after_it(home, repo):
    key = f"-----BEGIN RSA PRIVATE {'KEY'}-----\nComment: my old host\n\n{'MIIEow' * 9}\nIBAA...\n"
    text = f"{key}\n3 tests still fail, do not deploy."
    repo.begin().writes(repo.root / "keys.md", text).ends(text)
    for command in ("show", "diff"):
        shown = home.call(command, "one").stdout
        assert "do not deploy" in shown
        assert "MIIE" not in shown
        assert "IBAA" not in shown


def test_what_a_merge_brought_in_is_left_out(home, repo):
    repo.git("checkout", "-b", "upstream", seconds=-40)
    repo.commit({"notes.md": "upstream\n"}, seconds=-30)
    repo.git("checkout", "main", seconds=-20)
    repo.begin()
    repo.commit({"app.py": "by a command\n"})
    repo.git("merge", "upstream", "-m", "Merge")
    shown = diff(home)
    assert list(shown) == ["1 file, +1 -1", "app.py  changed  +1 -1"]
    assert "other people’s commits" in shown["1 file, +1 -1"]


def test_a_closed_session_is_not_credited_with_later_work(home, repo):
    repo.begin().writes(repo.root / "app.py", "its\n").ends("Done.").end()
    tick(home)
    repo.commit({"app.py": "mine\n", "notes.md": "mine\n"})
    shown = diff(home)
    assert list(shown) == ["1 file, +1 -1", "app.py  changed  +1 -1"]
    assert "changed again after the session ended" in shown["app.py  changed  +1 -1"]


def test_a_worktree_that_it_made_and_one_that_is_gone(home, repo):
    session, side = repo.begin(), home.path / "side"
    repo.git("worktree", "add", side)
    session.writes(side / "app.py", "new\n")
    (side / "notes.md").write_text("not its\n")
    assert list(diff(home)) == ["1 file, +1 -1", "~/side/app.py  changed  +1 -1"]
    repo.begin("Write the guide", "two", side).writes(side / "app.py", "newer\n")
    shutil.rmtree(side)
    shown = diff(home, name="two")
    assert "folder is gone" in shown["1 file, +1 -1"]
    assert shown["app.py  changed  +1 -1"].endswith("-new\n+newer")


def test_a_first_commit_and_a_repository_without_one(home):
    repo = Repository(home)
    repo.begin().writes(repo.root / "app.py", "one\n")
    before = diff(home)
    repo.commit()
    assert list(diff(home)) == list(before) == ["1 file, +1 -0", "app.py  added  +1 -0"]


def test_without_git_its_own_edits_are_shown(home, repo):
    session = repo.begin().writes(repo.root / "app.py", "new\n")
    session.writes(repo.root / "helper.py", "help\n")
    shown = diff(home, env={"PATH": "/nowhere"})
    assert "2 files, +2 -1" in shown
    assert shown["app.py  changed  +1 -1"].endswith("-old\n+new")
    shutil.rmtree(repo.root / ".git")
    assert "not in a git repository" in diff(home)["2 files, +2 -1"]


def test_reading_takes_no_lock_and_runs_nothing_that_the_repository_names(home, repo):
    trap, ran = home.path / "trap", home.path / "ran"
    trap.write_text(f'#!/bin/sh\necho "$@" >>{ran}\ncat\n')
    trap.chmod(0o700)
    repo.commit({".gitattributes": "* filter=a=b diff=x\n"}, seconds=-50)
    session = repo.begin()
    repo.commit({"notes.md": "more\n"})
    session.writes(repo.root / "app.py", "new\n")
    for key in (
        *("filter.a=b.clean", "filter.a=b.process", "diff.x.textconv", "diff.x.command"),
        *("diff.external", "core.fsmonitor", "core.pager", "gpg.program"),
    ):
        repo.git("config", key, trap)
    repo.git("config", "filter.a=b.required", "true")
    (repo.root / ".git/index.lock").touch()  # The agent's own git is at work.
    before = home.files()
    shown = diff(home, env={"GIT_DIR": "/elsewhere"})
    assert shown["app.py  changed  +1 -1"].endswith("+new")
    assert home.files() == before
    subprocess.run(["git", "diff"], cwd=repo.root, env=home.env, input=b"", capture_output=True)
    assert ran.exists(), "plain git would have run it"


def test_past_the_limits_its_own_files_are_still_listed(home, repo, monkeypatch):
    monkeypatch.setattr(changes, "MOST_FILES", 2)
    monkeypatch.setattr(changes, "MOST_LINES", 3)
    session = repo.begin()
    for number in range(5):
        (repo.root / f"built{number}").write_text("x\n")
    session.writes(repo.root / "own.py", "x\n" * 9)
    shown = diff(home)
    assert shown["3 files, +11 -0"] == "3 more changed files are not listed."
    assert "too long" in shown["own.py  added  +9 -0"]
