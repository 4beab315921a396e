"""What is announced, and when. The watcher runs in this process, on a clock that the test winds."""

import os
import time

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import HOUR, MINUTE
from agent_board.board.language import Words
from agent_board.board.live import watcher as watching
from agent_board.board.live.alerts import Alerts, Channel
from agent_board.board.reader import Reading
from agent_board.board.replies.deliveries import Reply, attempt
from agent_board.board.store.announcements import Announcements
from agent_board.board.store.marks import change_marks
from agent_board.board.system.locks import Lease
from agent_board.hooks.agents.shared.payloads import permission
from agent_board.hooks.recording.recorder import record


class Day:
    """Events at so many seconds from the start, and what a watcher makes of them."""

    def __init__(self, home, monkeypatch):
        self.home, self.start, self.elapsed = home, time.time(), 0.0
        self.sent = {"desktop": [], "phone": []}
        self.typed_in = set()
        self._agenda = []
        monkeypatch.setattr(time, "time", lambda: self.start + self.elapsed)
        monkeypatch.setattr(watching, "time", self)
        self.time, self.process_time = time.time, lambda: 0
        self.monotonic = lambda: self.elapsed

    def at(self, seconds, action):
        self._agenda.append((seconds, action))
        self._agenda.sort(key=lambda each: each[0])

    def event(self, seconds, session="one", **event):
        event = {"session": session, "cwd": str(self.home.project), "pid": os.getpid(), **event}
        self.at(seconds, lambda: record(self.home.paths, "claude", event, time.time))

    def prompt(self, seconds=0, session="one", **origin):
        self.event(
            seconds, session, kind="prompt", text="Fix it", title=f"Task {session}", **origin
        )

    def ask(self, seconds, session="one"):
        self.event(seconds, session, **permission("Bash", {"command": "make"}))

    def stop(self, seconds, session="one", text="All fixed.", **more):
        self.event(seconds, session, kind="turn_end", text=text, **more)

    def close_lid(self, seconds, length):
        """The clock goes on, and timers do not."""
        self.at(seconds, lambda: setattr(self, "start", self.start + length))

    def sleep(self, seconds):
        self._alerts.finish()
        until = self.elapsed + seconds
        assert until < 3 * HOUR, "the watcher never ended"
        while self._agenda and self._agenda[0][0] <= until:
            self.elapsed, action = self._agenda.pop(0)
            time.sleep(0.02)  # Files' times are of the real clock, and that coarse.
            action()
        self.elapsed = until

    def watch(self):
        """Run a watcher from the next event until it ends by itself. Returns when that was."""
        paths, words = self.home.paths, Words("en")
        channels = {
            name: Channel(lambda alert, to=to: to.append((self.elapsed, alert)), name == "phone")
            for name, to in self.sent.items()
        }
        self._alerts = Alerts(paths, words, channels, lambda s, _: s["id"] in self.typed_in)
        self.sleep(self._agenda[0][0] - self.elapsed)
        watcher = watching.Watcher(paths, words, self._alerts, lambda _: {}, lambda _: "")
        watcher.run(Lease.take(paths.watcher_lock), watching.install_stamps(paths))
        return self.elapsed

    def cards(self):
        return Reading(self.home.paths, Words("en"), lambda _: {}, time.time()).board.cards

    def titles(self, channel="desktop"):
        """Each with the minute in which it was sent."""
        return [
            (int(at // MINUTE), alert.title.removeprefix("project · claude "))
            for at, alert in self.sent[channel]
        ]


@pytest.fixture
def day(home, monkeypatch):
    return Day(home, monkeypatch)


def test_a_card_gets_one_reminder_and_the_phone_waits_a_minute(day):
    day.prompt()
    day.ask(1)
    day.event(40 * MINUTE, kind="end")
    assert 40 * MINUTE < day.watch() < 41 * MINUTE
    assert day.titles() == [(0, "needs you"), (10, "still needs you")]
    assert day.titles("phone") == [(1, "needs you"), (11, "still needs you")]


def test_a_card_that_is_answered_at_the_desk_never_reaches_the_phone(day):
    day.prompt()
    day.ask(1)
    day.event(50, kind="tool")
    day.stop(55)
    assert day.watch() < 55 + MINUTE
    assert (day.titles(), day.titles("phone")) == ([(0, "needs you")], [])


def test_it_stays_for_the_reminder_of_a_closing_question_which_is_no_finish_too(day):
    day.prompt()
    day.stop(90, text="Which database should I use?")
    assert 12 * MINUTE < day.watch() < 14 * MINUTE
    assert day.titles() == [(1, "needs you"), (11, "still needs you")]


def test_a_later_watcher_sends_the_reminder_on_time_and_nothing_twice(day):
    day.prompt()
    day.ask(1)
    day.at(5 * MINUTE, lambda: os.unlink(day.home.paths.watcher_lock))
    day.prompt(6 * MINUTE, "two")
    day.stop(6.1 * MINUTE, "two")
    day.event(20 * MINUTE, kind="end")
    assert day.watch() < 6 * MINUTE
    day.watch()
    assert day.titles() == [(0, "needs you"), (10, "still needs you")]


@pytest.mark.parametrize(
    ("took", "text", "expected"),
    [
        (59, "All fixed.", []),
        (150, "All fixed.", [("finished", "All fixed.", "Finished after 2 min")]),
        (
            61,
            "All done. Want me to also update the docs?",
            [
                (
                    "finished, with a question",
                    "Want me to also update the docs?",
                    "Finished after 1 min, with a question",
                )
            ],
        ),
    ],
)
def test_a_long_turn_is_announced_once_and_quietly(day, took, text, expected):
    day.prompt()
    day.stop(took, text=text)
    day.watch()
    for sent in day.sent.values():
        assert [alert[:4] for _, alert in sent] == [
            (f"project · claude {title}", f"Task one\n{body}", plain, True)
            for title, body, plain in expected
        ]


def test_a_finish_that_the_person_has_gone_on_from_stays_off_the_phone(day):
    day.prompt()
    day.stop(90)
    day.prompt(120)
    day.stop(130)
    day.watch()
    assert (day.titles(), day.titles("phone")) == ([(1, "finished")], [])


def test_background_work_finishes_with_its_last_word_and_a_timer_is_no_long_turn(day):
    day.prompt(session="delegating")
    day.stop(5, "delegating", subagents=["scout"])
    day.event(300, "delegating", kind="wake")
    day.stop(305, "delegating", subagents=[])
    day.prompt(session="looping")
    day.stop(5, "looping", background=1)
    day.event(100, "looping", kind="wake")
    day.stop(105, "looping", background=1)
    day.watch()
    assert [alert.session for _, alert in day.sent["desktop"]] == ["claude.delegating"]


def test_an_old_finish_is_no_news(day):
    day.prompt()
    day.stop(90)
    day.watch()
    os.unlink(day.home.paths.alerts)
    day.prompt(HOUR, "two")
    day.stop(HOUR + 1, "two")
    day.watch()
    assert len(day.titles()) == 1


@pytest.mark.parametrize("dismissed", [False, True])
def test_a_usage_limit_is_announced_again_when_it_has_reset(day, dismissed):
    def dismiss():
        (card,) = day.cards()
        change_marks(day.home.paths, add=[card.dismissal] * dismissed)

    day.prompt()
    day.event(1, kind="fail", text="Limit reached", resets_at=day.start + 30 * MINUTE)
    day.at(3 * MINUTE, dismiss)
    assert day.watch() < 32 * MINUTE
    assert day.titles() == [(0, "is stuck"), (30, "can go on")]
    plain = [alert.plain_body for _, alert in day.sent["phone"]]
    assert plain == ["It has reached a usage limit", "Its usage limit has reset"]


def test_the_reset_is_quiet_news_when_the_agent_goes_on_by_itself(day):
    day.prompt()
    day.event(1, kind="fail", text="Limit", resets_at=day.start + 30 * MINUTE, resumes=True)
    day.event(30 * MINUTE + 1, kind="wake")
    day.event(30 * MINUTE + 20, kind="end", deliberate=True)
    day.watch()
    ((at, alert),) = day.sent["desktop"]
    assert (at // MINUTE, alert.quiet) == (30, True)
    assert alert.body.endswith("it goes on by itself")


def test_the_pane_in_use_gets_no_alert_until_the_person_leaves_a_request_there(day):
    day.typed_in = {"one"}
    day.prompt()
    day.stop(90)
    day.at(100, day.typed_in.clear)
    day.prompt(4 * MINUTE)
    day.at(4 * MINUTE, lambda: day.typed_in.add("one"))
    day.ask(4 * MINUTE + 1)
    day.at(7 * MINUTE, day.typed_in.clear)
    day.event(8 * MINUTE, kind="end")
    day.watch()
    day.watch()
    assert day.titles() == day.titles("phone") == [(7, "needs you")]


def test_it_stays_to_say_that_a_queued_reply_never_arrived(day):
    def queue():
        (card,) = day.cards()
        attempt(day.home.paths, {card: Reply(text="Postgres")}, lambda: None, is_message=True)

    question = {"text": "Which database?", "note": "", "options": []}
    day.prompt()
    day.event(1, kind="ask", request="async", questions=[question])
    day.at(2, queue)
    day.event(3, kind="settled", answered=["Which database?"])
    day.event(5 * MINUTE, kind="interrupt")
    day.watch()
    assert day.titles() == [(6, "needs you"), (16, "still needs you")]
    assert day.sent["phone"][0][1].plain_body == "Your reply did not arrive"


def test_a_fault_is_left_for_doctor_until_a_watcher_works_again(day):
    day.typed_in = None
    day.prompt()
    day.ask(1)
    day.watch()
    assert "the watcher failed" in Announcements(day.home.paths).failures(time.time())["watcher"]
    day.typed_in = set()
    day.prompt(MINUTE, "two")
    day.stop(MINUTE + 1, "two")
    day.event(2 * MINUTE, kind="end")
    day.watch()
    assert (day.titles(), Announcements(day.home.paths).failures(time.time())) == (
        [(1, "needs you")],
        {},
    )


def test_after_a_sleep_old_news_is_dropped_and_the_phone_waits_again(day):
    day.prompt()
    day.prompt(session="two")
    day.stop(90)
    day.ask(90, "two")
    day.close_lid(110, 8 * HOUR)
    day.event(5 * MINUTE, "two", kind="end")
    day.watch()
    ((at, alert),) = day.sent["phone"]
    assert (at > 110 + MINUTE, alert.plain_body) == (True, "A permission request")


def test_an_alert_that_fails_is_tried_again_and_still_has_its_reminder(day):
    class Refusing(list):
        def append(self, sent):
            super().append(sent)
            if day.elapsed < 25 * MINUTE:
                raise BoardError("Nothing answers")

    day.sent = {"desktop": Refusing(), "phone": Refusing()}
    day.prompt()
    day.ask(1)
    day.event(HOUR, kind="end")
    day.watch()
    # The desktop is given up after some minutes, and a phone is not.
    tries = [(minute, "needs you") for minute in (0, 0, 1, 2, 4, 9)]
    assert day.titles() == tries + [
        (minute, "still needs you") for minute in (19, 19, 20, 21, 23, 28)
    ]
    tries = [(minute, "needs you") for minute in (1, 1, 2, 4, 7, 14, 24, 34)]
    assert day.titles("phone") == [*tries, (44, "still needs you")]


def test_a_burst_is_one_alert_that_tells_worktrees_apart(day, home):
    for name in ("api", "web", "docs"):
        folder = home.path / name / "shop"
        (folder / ".git").mkdir(parents=True)
        (folder / ".git/HEAD").write_text(f"ref: refs/heads/{name}\n")
        day.prompt(0, name, cwd=str(folder))
        day.event(5 * MINUTE, name, kind="end")
    day.stop(100.5, "docs")
    day.ask(101, "api")
    day.ask(101.5, "web")
    day.watch()
    (((_, near),), ((_, far),)) = day.sent.values()
    assert (near.title, near.quiet) == ("2 requests need you", False)
    assert near.body.splitlines() == [
        "shop (web) · claude · Task web: Allow Bash? make",
        "shop (api) · claude · Task api: Allow Bash? make",
        "shop (docs) · claude · Task docs: Finished after 1 min",
    ]
    assert far.plain_body.splitlines()[0] == "shop (web) · claude: A permission request"


@pytest.mark.parametrize("lang", ["zh-TW", "zh-CN"])
def test_every_language_has_every_message(lang):
    assert Words(lang, "alerts").keys() == Words("en", "alerts").keys()
