"""The index follows the transcripts and the settings, and survives what happens to it."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.board.live import write_settings
from tests.support.drive import Session
from tests.support.harness.processes import is_alive
from tests.support.past import Past, hits, ids, index_of, usage
from tests.support.sandbox import PROGRAM, Home, wait_until


def requests(home, **options):
    return usage(home, **options)["totals"]["inputTokens"] / 1000


def test_a_deleted_transcripts_text_leaves_the_file_and_its_counts_stay(home):
    session = Past(home).asked("Feed the quokka today").says("The quokka is fed.")
    assert ids(home, "quokka") == ["old-one"]
    session.path.unlink()
    assert (ids(home, "quokka"), requests(home)) == ([], 1)
    assert b"quokka" not in index_of(home).read_bytes()


@pytest.mark.parametrize("ending", ["", " ", " " * 2000])
def test_a_replaced_transcript_is_read_again_and_not_counted_twice(home, ending):
    session = Past(home).asked("Feed the quokka").says().says()
    assert requests(home) == 2
    lines = session.path.read_text().replace("quokka", "wombat").splitlines(keepends=True)
    kept = lines[:2] if ending == " " else [*lines[:2], ending, lines[2]]
    before = session.path.stat()
    session.path.write_text("".join(kept))
    os.utime(session.path, (0, before.st_mtime + 1))
    assert (ids(home, "quokka"), ids(home, "wombat"), requests(home)) == ([], ["old-one"], 2)


def test_reading_in_any_pieces_gives_what_one_reading_does(tmp_path_factory):
    whole = Home(tmp_path_factory.mktemp("whole"))
    session = Past(whole, folder=whole.path.parent).asked("First word").says("A word.", request="1")
    session.creates("word.py").says("Second word").exits(4, 2).asked("Again").says("Last word.")
    data, queries = session.path.read_bytes(), ("first", "a word.", "second", "word.py", "last")

    def seen(home):
        found = [[hit["excerpt"] for hit in hits(home, query)] for query in queries]
        return usage(home), found

    expected = seen(whole)

    @settings(max_examples=15)
    @given(st.lists(st.integers(1, len(data) - 1), min_size=1, max_size=3))
    def check(cuts):
        index_of(whole).unlink()
        session.path.unlink()
        for start, end in zip([0, *sorted(cuts)], [*sorted(cuts), len(data)], strict=True):
            with session.path.open("ab") as file:
                file.write(data[start:end])
            usage(whole)
        assert seen(whole) == expected

    check()


@pytest.mark.parametrize("damage", ["rubbish", "cut", "holed", "dropped", "newer"])
def test_a_damaged_index_is_rebuilt(home, damage):
    Past(home).asked("Feed the quokka").says()
    assert requests(home) == 1
    data = index_of(home).read_bytes()
    if damage in ("dropped", "newer"):
        with closing(sqlite3.connect(index_of(home))) as db:
            db.execute("DROP TABLE passages" if damage == "dropped" else "PRAGMA user_version = 99")
    else:
        holed = data[:8192] + b"\xff" * (len(data) - 8192)
        index_of(home).write_bytes({"rubbish": b"x" * 999, "cut": data[:9000]}.get(damage, holed))
    assert (ids(home, "quokka"), requests(home)) == (["old-one"], 1)


def test_damage_that_sqlite_reads_past_is_found(home):
    session = Past(home).asked("Feed the quokka").says()
    assert requests(home) == 1
    # In the table of transcripts only, where a stamp follows, so that its index lacks the row.
    row = f"{session.path.name}{session.path.stat().st_ino} ".encode()
    index_of(home).write_bytes(index_of(home).read_bytes().replace(row, row.upper()))
    assert (ids(home, "quokka"), requests(home)) == (["old-one"], 1)


def test_an_earlier_release_s_index_is_read_again_and_keeps_its_counts(home):
    deleted = Past(home, "deleted").says()
    Past(home).asked("Feed the quokka").says()
    assert requests(home) == 2
    deleted.path.unlink()
    with closing(sqlite3.connect(index_of(home))) as db:
        db.executescript("DELETE FROM passages; PRAGMA user_version = 1")
    assert (ids(home, "quokka"), requests(home)) == (["old-one"], 2)


def test_odd_files_and_rows_cost_only_themselves(home):
    session = Past(home).asked("Feed the quokka \ud83d").says(model="odd\ud83d\x1b[0m")
    session.says(input_tokens=10**30).says(input_tokens="many").says(input_tokens=-5)
    session.write([], {"type": "cost-state"}, {"type": "assistant", "message": 3}).says()
    os.mkfifo(session.path.with_name("pipe.jsonl"))
    session.path.with_name("folder.jsonl").mkdir()
    session.path.with_name("binary.jsonl").write_bytes(b'\xff"cwd"\0\n')
    session.path.with_name("odd.jsonl").write_text('{"cwd":3}\n')
    Past(home, "nul", home.path / "a\0\ud83d").says()
    assert (ids(home, "quokka"), requests(home)) == (["old-one"], 3)


def test_the_file_is_private_and_follows_agent_board_home(home):
    Past(home).says()
    usage(home)
    assert [p.stat().st_mode & 0o777 for p in (index_of(home), index_of(home).parent)] == [
        *(0o600, 0o700)
    ]
    usage(home)  # This one notes where it is.
    assert requests(home, env={"XDG_CACHE_HOME": str(home.path / "caches")}) == 1
    assert (home.path / "caches/agent-board/index.sqlite").exists()
    assert requests(home, env={"AGENT_BOARD_HOME": "~/own"}) == 1
    assert (home.path / "own/index.sqlite").exists()


def test_a_config_folder_that_one_shell_names_is_remembered(home):
    Past(home).asked("Feed the quokka")
    (home.path / ".claude").rename(home.path / "work")
    assert ids(home, "quokka") == []
    assert ids(home, "quokka", env={"CLAUDE_CONFIG_DIR": str(home.path / "work")}) == ["old-one"]
    assert ids(home, "quokka") == ["old-one"]


def test_an_ignored_folder_stays_out_for_as_long_as_it_is_ignored(home):
    session = Past(home, folder=home.path / "private/deep").asked("Feed the quokka").says()
    Past(home, "open").says()
    assert requests(home) == 2
    write_settings(home, 'ignore = ["~/private"]')
    for _ in range(2):
        assert (ids(home, "quokka"), requests(home)) == ([], 1)
        assert b"quokka" not in index_of(home).read_bytes()
        assert home.call("show", "old-one", check=False).returncode == 1
        session.says("The quokka is fed.")
    write_settings(home, 'ignore = ["~/private"')
    assert home.call("--progress-file", "p.md", "--lang", "en", "usage", check=False).returncode
    write_settings(home, "")
    assert (ids(home, "quokka"), requests(home)) == (["old-one"], 4)


def test_a_sessions_own_folder_decides_and_not_its_subagents(home):
    write_settings(home, 'ignore = ["private"]')
    for name, own, subagents in (("out", "private", "open"), ("in", "open", "private")):
        Past(home, name, home.path / own).says()
        Past(home, name, home.path / subagents, subagent="agent-1").says()
    assert [row["key"] for row in usage(home, "--by", "session")["rows"]] == ["in"]


def test_a_session_with_two_transcripts_outlives_one_of_them(home):
    session = Past(home).asked("Feed the quokka").says()
    shutil.copytree(session.path.parent, session.path.parent.with_name("moved"))
    session.asked("Wash the wombat")
    assert (ids(home, "wombat"), requests(home)) == (["old-one"], 1)
    session.path.unlink()
    assert (ids(home, "quokka"), ids(home, "wombat")) == (["old-one"], [])


def test_a_disabled_run_in_the_macos_sandbox_stays_out(home):
    Past(home).says()
    env = {"AGENT_BOARD_DISABLE": "1", "SANDBOX": "sandbox-exec"}
    Session(home, session_id="old-one", env=env).prompt()
    assert not home.progress.parent.exists()
    assert requests(home) == 0


@pytest.mark.parametrize("is_indexed_first", [False, True])
def test_a_disabled_run_stays_out(home, is_indexed_first):
    Past(home).asked("Feed the quokka").says()
    Past(home, subagent="agent-1").says()
    if is_indexed_first:
        assert requests(home) == 2
    Session(home, session_id="old-one", env={"AGENT_BOARD_DISABLE": "1"}).prompt()
    assert (ids(home, "quokka"), requests(home)) == ([], 0)


def test_one_more_turn_is_priced_without_the_price_library(home):
    session = Past(home).says()
    usage(home)
    session.says()
    command = [sys.executable, "-X", "importtime", PROGRAM, "usage"]
    done = subprocess.run(command, env=home.env, capture_output=True, text=True, check=True)
    assert "~$0.0" in done.stdout
    assert "index.summing" in done.stderr
    assert "genai_prices" not in done.stderr


@pytest.fixture
def large(home):
    """Enough for several batches, and so for workers."""
    for number in range(6):
        Past(home, f"s{number}").asked("Feed the quokka").runs("cat", "x" * 13_000_000).says()
    yield home
    for path in (home.path / ".claude/projects/p").iterdir():
        path.unlink()


def start(home):
    return subprocess.Popen(
        [PROGRAM, "usage"],
        env=home.env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_indexers_at_once_agree(large):
    printed = {each.communicate()[0] for each in [start(large) for _ in range(3)]}
    assert len(printed) == 1
    assert b"12,000" in printed.pop()
    with closing(sqlite3.connect(index_of(large))) as db:
        assert db.execute("SELECT count(*) FROM texts").fetchone() == (12,)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_indexer_loses_nothing_and_leaves_no_worker(large, ending):
    (large.path / ".claude").rename(large.path / "aside")
    (large.path / ".claude").mkdir()
    usage(large)
    (large.path / "aside/projects").rename(large.path / ".claude/projects")
    with closing(sqlite3.connect(index_of(large))) as db:
        db.execute("BEGIN IMMEDIATE")  # It cannot finish before the signal.
        indexer = start(large)
        workers = wait_until(psutil.Process(indexer.pid).children)
        indexer.send_signal(ending)
    assert b"Traceback" not in indexer.communicate()[0]
    wait_until(lambda: not any(map(is_alive, workers)))
    assert (len(ids(large, "quokka")), requests(large)) == (6, 12)
