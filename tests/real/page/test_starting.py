"""Starting and stopping `--serve`, and what an open tab makes of it."""

import json
import os
import pty
import socket
import socketserver
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve as serve_websockets

from tests.support.page.looking import button, card, outcome, row
from tests.support.sandbox import PROGRAM, wait_until


@pytest.fixture
def opened(home):
    """Makes the browser a script, and gives the command lines that it has been started with."""
    log, script = home.path / "opened", home.path / "browser"
    log.touch()
    script.write_text('#!/bin/sh\necho "$@" >>"$HOME/opened"\n')
    script.chmod(0o700)
    home.env["BROWSER"] = str(script)
    return lambda: log.read_text().splitlines()


@contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.socket.getsockname()[1]
        finally:
            server.shutdown()


def stranger(port, heard):
    """Another program on the port, which speaks our protocol but has no key."""

    def pretend(connection):
        with suppress(ConnectionClosed):
            for message in connection:
                heard.append(message)
                connection.send(json.dumps({"proof": "0" * 64, "challenge": "mine"}))

    return running(serve_websockets(pretend, "127.0.0.1", port))


def tunnel(port):
    """Forwards another port to this one, as `ssh -L` does."""

    def pour(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def forward(near, *_):
        with socket.create_connection(("127.0.0.1", port)) as far:
            threading.Thread(target=pour, args=(near, far), daemon=True).start()
            pour(far, near)

    forwarder = socketserver.ThreadingTCPServer(("127.0.0.1", 0), forward)
    forwarder.daemon_threads = True
    return running(forwarder)


def test_the_browser_is_sent_to_a_private_file_and_the_key_leaves_the_address(opened, serve, visit):
    server = serve()
    assert wait_until(opened) == [server.opener.as_uri()]
    page = visit(opened()[0])
    assert page.url == server.address
    assert page.context.cookies() == []
    page.reload()
    expect(page.get_by_text("The board is empty.")).to_be_visible()


def test_a_terminal_is_shown_the_whole_link(home, server):
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "--serve"], env=home.env, stdout=theirs, check=True, timeout=60)
    assert server.link in os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)


def test_a_second_serve_opens_the_first(home, opened, serve):
    first = serve("--serve", "--port", 0, "--no-open")
    assert f"already at {first.address}" in home.run("--serve").stdout
    assert opened() == [first.opener.as_uri()]


def test_another_board_on_the_port_is_not_taken_for_this_one(home, server):
    second = home.run("--serve", "--port", server.port, "--progress-file", "other.md", check=False)
    assert second.returncode == 1
    assert f"Port {server.port} is taken" in second.stderr


def test_a_stranger_on_the_last_port_is_neither_opened_nor_told_the_key(home, serve, opened):
    first, heard = serve("--serve", "--port", 0, "--no-open"), []
    first.stop()
    with stranger(first.port, heard):
        refused = home.run("--serve", "--port", first.port, check=False)
        assert (refused.returncode, opened()) == (1, [])
        assert "--port N" in refused.stderr
        second = serve("--serve", "--no-open")
    assert f"Port {first.port} is taken" in second.printed
    assert second.port != first.port
    assert second.key != first.key
    assert [list(json.loads(message)) for message in heard] == [["challenge"]] * 2


def test_a_tab_says_that_the_server_is_lost_and_carries_on_after_a_restart(home, serve, visit):
    home.run("ask", "Which region?")
    first = serve()
    page = visit(first.link)
    question = card(page, "Which region?")
    question.get_by_role("textbox").fill("eu-west")
    assert first.stop() == (0, "")
    expect(page.get_by_text("Lost the server")).to_be_visible()
    expect(page).to_have_title("⚠ offline · agent-board")
    button(question, "Send").click()
    expect(outcome(question)).to_have_text("Not connected. Nothing was sent.")

    home.run("add", "Added meanwhile")
    assert serve("--serve").link == first.link
    expect(row(page, "Added meanwhile")).to_be_visible()
    expect(page.get_by_text("Lost the server")).to_be_hidden()
    expect(page).to_have_title("(1) agent-board")
    expect(question.get_by_role("textbox")).to_have_value("eu-west")
    assert home.board()["counts"]["needs"] == 1


def test_a_tab_tells_nothing_to_a_stranger_who_takes_the_port(server, page):
    heard = []
    server.stop()
    with stranger(server.port, heard):
        expect(page.get_by_text("has no key for this board")).to_be_visible()
    assert {name for message in heard for name in json.loads(message)} == {"challenge"}


def test_without_the_key_the_page_says_how_to_get_in(home, server, visit):
    home.run("add", "Private task")
    page = visit(f"{server.address}#key=wrong", ready="text=has no key for this board")
    assert "Private task" not in page.content()
    page.goto(server.link)
    expect(row(page, "Private task")).to_be_visible()
    assert page.url == server.address


def test_a_wrong_link_does_not_lock_a_browser_out(home, server, page, visit):
    home.run("add", "Private task")
    expect(row(visit(f"{server.address}#key=wrong"), "Private task")).to_be_visible()


def test_the_page_works_through_a_tunnel_on_another_port(home, server, visit):
    home.run("add", "Water the plants")
    with tunnel(server.port) as port:
        page = visit(f"http://localhost:{port}/#key={server.key}")
        button(page, "Tick: Water the plants").click()
        expect(row(page, "Water the plants", "done")).to_be_visible()


def test_more_tabs_than_a_browser_has_http_connections_all_stay_live(home, server, visit):
    tabs = [visit(server.link) for _ in range(8)]
    home.run("ask", "Which region?")
    for tab in tabs:
        expect(tab).to_have_title("(1) agent-board")
