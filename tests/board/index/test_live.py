"""Search and usage as the live views call them."""

import sqlite3
import time
from contextlib import closing

from tests.support.page.serving import call, shake_hands
from tests.support.past import Past, index_of, usage
from tests.support.sandbox import wait_until


def finished(line, action, **arguments):
    def ask():
        result = call(line, action, **arguments)["result"]
        return not result["indexing"] and result

    return wait_until(ask)


def test_the_page_searches_opens_and_resumes_a_past_session_and_charts_usage(home, server):
    Past(home, at=time.time() - 60).asked("Feed the quokka").creates("hay.txt").says("It is fed.")
    with server.dial() as line:
        shake_hands(line, server.key)
        found = finished(line, "search", query="Quokka")
        (hit,) = found["hits"]
        assert (found["query"], found["summary"]) == ("Quokka", "1 match.")
        assert hit["excerpt"] == [["Feed the ", ""], ["quokka", "match"]]
        assert hit["actions"] == ["open", "resume"]
        name = hit["session"]
        assert "It is fed." in str(call(line, "session", name=name)["result"]["turns"])
        assert call(line, "diff", name=name)["result"]["files"][0]["path"] == "hay.txt"
        assert not call(line, "controls", name=name)["result"]["send"]["can"]
        assert call(line, "resume", name=name)["result"]["command"].endswith("--resume old-one")
        report = finished(line, "usage", days=7)
        assert len(report["rows"]) == 7
        assert (report["totals"]["tokensText"], report["totals"]["costText"][:2]) == ("2.2k", "~$")
        assert "days" in call(line, "usage", days=0)["error"]


def test_a_view_gets_what_there_is_while_the_indexer_is_at_work(home, server):
    Past(home, "known").asked("Feed the quokka")
    usage(home)
    Past(home, "unread").asked("Wash the quokka")
    with server.dial() as line:
        shake_hands(line, server.key)
        with closing(sqlite3.connect(index_of(home))) as db:
            db.execute("BEGIN IMMEDIATE")  # The indexer cannot finish.
            early = call(line, "search", query="quokka")["result"]
        assert (early["total"], early["indexing"]["percent"]) == (1, 0)
        assert finished(line, "search", query="quokka")["total"] == 2


def test_a_new_search_finds_what_came_just_after_the_last_update(home, server):
    with server.dial() as line:
        shake_hands(line, server.key)
        for animal in ("quokka", "wombat"):
            Past(home, animal).asked(f"Feed the {animal}")
            assert finished(line, "search", query=animal)["total"] == 1


def test_the_demo_shows_none_of_the_persons_sessions(home, demo):
    Past(home).asked("Feed the quokka").says()
    usage(home)
    before = index_of(home).read_bytes()
    with demo.dial() as line:
        shake_hands(line, demo.key)
        assert finished(line, "search", query="quokka")["hits"] == []
        assert "error" in call(line, "session", name="claude.old-one")
        (hit,) = finished(line, "search", query="canada")["hits"]
        assert "province" in str(call(line, "session", name=hit["session"])["result"]["turns"])
        report = finished(line, "usage", by="model")
        assert report["unpricedModels"] == ["local-coder"]
        assert 0 < report["totals"]["estimatedCost"] < report["totals"]["cost"]
    assert index_of(home).read_bytes() == before
