"""Starting and stopping `--serve`, and what an open tab makes of it."""

import json
import socket
import socketserver
import threading
from contextlib import suppress

from playwright.sync_api import expect

from tests.support.page.looking import button, card, outcome, row
from tests.support.page.serving import running, stranger
from tests.support.sandbox import wait_until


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
    expect(page.get_by_text("Not connected.")).to_have_count(0)
    expect(page).to_have_title("(1) agent-board")
    expect(question.get_by_role("textbox")).to_have_value("eu-west")
    assert home.board()["counts"]["needs"] == 1


def test_a_tab_tells_nothing_to_a_stranger_who_takes_the_port(server, page):
    heard = []
    server.stop()
    with stranger(server.port, heard):
        expect(page.get_by_text("has no key for this board")).to_be_visible()
    assert {name for message in heard for name in json.loads(message)} == {"challenge"}


def test_no_script_can_read_the_key_not_even_one_that_an_earlier_release_kept(server, visit):
    page = visit(server.address, ready="text=has no key for this board")
    page.evaluate("key => localStorage.setItem('key', key)", server.key)
    for _ in range(2):
        page.reload()
        expect(page.get_by_text("The board is empty.")).to_be_visible()
        assert server.key not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    kept = "import('./common/keys.js').then(keys => keys.keptKey()).then(key => key.extractable)"
    assert page.evaluate(kept) is False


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
