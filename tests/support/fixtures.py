"""Fixtures that tests in several folders use."""

import pytest

from tests.support.board.far import FarMachine
from tests.support.board.person import Director, Person
from tests.support.board.stand_in import StandIn
from tests.support.faults.killing import Killer
from tests.support.page.serving import Server


@pytest.fixture
def person(home):
    return Person(home)


@pytest.fixture
def director(home):
    return Director(home)


@pytest.fixture
def host(home, processes, monkeypatch):
    # No receipt comes from a stand-in, so `answer` need not stay for one.
    monkeypatch.setattr("agent_board.board.replies.deliveries._RECEIPT_SECONDS", 0)
    return StandIn(home)


@pytest.fixture(scope="session")
def killer():
    made = Killer()
    with made.process:
        yield made


@pytest.fixture
def far(tmp_path, home, monkeypatch):
    machine = FarMachine(tmp_path / "box", home)
    monkeypatch.setenv("PATH", home.env["PATH"])  # For a live board in this process.
    return machine


@pytest.fixture
def serve(home):
    """Starts servers. Each must end on Ctrl-C, with nothing on its standard error."""
    servers = []

    def start(*arguments, **options):
        servers.append(Server(home, *arguments, **options))
        return servers[-1]

    yield start
    running = [server for server in servers if server.process.poll() is None]
    assert [server.stop() for server in running] == [(0, "")] * len(running)


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def demo(serve):
    """The sample board, whose agents take every kind of answer."""
    return serve("demo", "--serve")


@pytest.fixture
def own_processes(home):
    """Makes each `home.call` a `home.run`: for real agents, and where threads would share it."""
    home.call = home.run


@pytest.fixture
def anyio_backend(own_processes):
    return "asyncio"


@pytest.fixture
def opened(home):
    """Makes the browser a script, and gives the command lines that it has been started with."""
    log, script = home.path / "opened", home.path / "browser"
    log.touch()
    script.write_text('#!/bin/sh\necho "$@" >>"$HOME/opened"\n')
    script.chmod(0o700)
    home.env["BROWSER"] = str(script)
    return lambda: log.read_text().splitlines()
