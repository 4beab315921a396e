"""An indexer, or its workers, are killed at seeded random points. The totals stay exact."""

import shutil
from random import Random

import pytest

from tests.support.faults.killing import KILLS
from tests.support.past import Past, hits, index_of, usage

SEEDS = range(-(-KILLS // 100))
STATEMENTS = ("execute", "executemany", "executescript", "commit")


def found(home):
    return usage(home, "--by", "session"), {hit["id"]: hit for hit in hits(home, "quokka")}


@pytest.mark.parametrize("seed", SEEDS)
def test_kills_between_statements_leave_what_one_whole_reading_gives(home, killer, seed):
    random, sessions = Random(seed), [Past(home, name) for name in ("one", "two")]
    kills = requests = 0
    while kills < 12:
        session = random.choice(sessions).asked(f"Feed quokka {requests}").says("Fed the quokka.")
        requests += 1
        if random.random() < 0.2:
            session.fork(home, f"fork-{requests}")
        after = 1 + int(random.expovariate(1 / 40))
        kills += killer.run(home, "usage", after=after, calls=STATEMENTS).was_killed
        assert requests < 100, "nothing is killed"
    survived = found(home)
    assert survived[0]["totals"]["inputTokens"] == 1000 * requests
    shutil.rmtree(index_of(home).parent)
    assert found(home) == survived


@pytest.mark.parametrize("seed", SEEDS)
def test_killed_workers_hang_nothing_and_leave_exact_totals(home, killer, seed):
    random = Random(seed)
    for number in range(3):
        session = Past(home, f"s{number}").runs("cat", "x" * 13_000_000)
        # So long that a result takes two writes, and a worker can die between them.
        session.asked("Feed the quokka " * 2000).says()
    for calls, after in ((), random.randint(1, 300)), (("write",), 1):
        done = killer.run(home, "usage", after=after, calls=calls, in_worker=True)
        assert done.status == 0 or "a worker process was killed" in done.printed
    assert usage(home)["totals"]["inputTokens"] == 6000
    assert len(hits(home, "quokka")) == 3
    shutil.rmtree(home.path / ".claude")
