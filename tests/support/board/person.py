"""Someone who answers cards with `agent-board answer`."""

import re
import time
from contextlib import suppress
from pathlib import Path

from agent_board.board.core.sessions import name_of
from agent_board.board.language import Words
from agent_board.board.reader import Reading
from agent_board.board.replies.directing import Directing
from agent_board.board.store.sidecars import read_sessions
from agent_board.cli.wiring import live_observer, replies_for, sessions_for
from tests.support.sandbox import wait_until

IN_TERMINAL = "Answer in its terminal."


class Person:
    def __init__(self, home):
        self.home = home

    def listed(self):
        """Each card's lines, by its id."""
        printed = self.home.call("answer").stdout
        return dict(re.findall(r"^(\w{8})  (.*(?:\n    .*)*)", printed, re.MULTILINE))

    def card(self, text, *, answerable=True):
        """The id of the card that shows the text, once it is there."""

        def find():
            for card, lines in self.listed().items():
                if text in lines and (IN_TERMINAL not in lines) == answerable:
                    return card
            return None

        return wait_until(find)

    def wait_until_gone(self, card):
        wait_until(lambda: card not in self.listed())

    def answer(self, card, *args):
        return self.home.call("answer", card, *args).stdout.strip()

    def refused(self, card, *args, env=None):
        done = self.home.call("answer", card, *args, check=False, env=env)
        assert done.returncode == 1, done.stdout + done.stderr
        return done.stderr

    def read_whole(self, card, *args):
        """What is printed before an approval, and the token that confirms it."""
        done = self.home.call("answer", card, "1", *args, check=False)
        token = re.search(r"--seen (\w+)", done.stderr)
        assert done.returncode == 1
        assert token, done.stderr
        return done.stdout, token[1]

    def allow(self, card, *args):
        return self.answer(card, "1", *args, "--seen", self.read_whole(card, *args)[1])


def live_board(home):
    """The board as a live view holds it."""
    return Reading(home.paths, Words("en"), live_observer(home.paths), time.time()).board


def live_cards(home):
    return live_board(home).cards


def live_replies(home):
    return replies_for(home.paths, Words("en"))


class Director:
    """Someone who directs the board's only session from the command line."""

    def __init__(self, home):
        self.home = home

    @property
    def session(self):
        return wait_until(lambda: read_sessions(self.home.paths)[0])[0]["id"]

    def send(self, *args, **options):
        return self.home.call("send", self.session, *args, **options).stdout

    def refusal(self, *args, **options):
        done = self.home.call("send", self.session, *args, check=False, **options)
        assert done.returncode == 1, done.stdout + done.stderr
        return done.stderr

    def stop(self, **options):
        done = self.home.call("stop", self.session, **options)
        return done.stdout + done.stderr

    def outbox(self):
        """The id, text and state of each instruction."""
        return re.findall(r"^(\w{8})  (.*)\n    ([\w ]+)", self.send("--list"), re.MULTILINE)

    def take_back(self, text, **options):
        short_id = next(short_id for short_id, sent, _ in self.outbox() if sent == text)
        return self.home.call("send", self.session, "--take-back", short_id, **options)

    def wait_for_states(self, *states):
        wait_until(lambda: tuple(state for *_, state in self.outbox()) == states)

    def wait_until_taken(self, mode):
        """Until no letter of that mode waits for a hook."""
        folder = Path(self.home.paths.requests)

        def is_taken():
            with suppress(FileNotFoundError):
                return all(mode not in path.read_text() for path in folder.glob("*.letter.json"))

        wait_until(is_taken)

    def current(self):
        first = wait_until(lambda: read_sessions(self.home.paths)[0])[0]
        return sessions_for(self.home.paths).current(name_of(first))

    def controls(self):
        paths = self.home.paths
        return Directing(paths, sessions_for(paths), Words("en")).controls(name_of(self.current()))

    def wait_for_turn(self, turn):
        wait_until(lambda: self.current()["turn"] == turn)
