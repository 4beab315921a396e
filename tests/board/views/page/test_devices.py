"""Pairing, listing and revoking devices, with this test in the place of the proxy."""

import json
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

from agent_board.board.views.page.devices import CODE_SECONDS, Devices
from tests.support.board.live import write_settings
from tests.support.page.pairing import pairing
from tests.support.page.serving import call, heard_until_closed, request, shake_hands, sign

HOST = "board.example"
URL = f"https://{HOST}"
PRIVATE = "Quarterly-figures"
ADD = json.dumps({"id": 1, "action": "add", "arguments": {"project": "p", "title": "Intruder"}})


@pytest.fixture
def proxied(home, server):
    """The setting comes after the server has started, as it does when a person follows the docs."""
    home.call("add", PRIVATE)
    write_settings(home, f'page_url = "{URL}"')
    return server


def offer(server, code, name="Phone"):
    with server.dial(HOST, URL) as line:
        (answer,) = heard_until_closed(
            line, json.dumps({"challenge": "", "code": code, "name": name})
        )
    return answer


def paired(home, server, name="Phone"):
    with Devices(home.paths).offering("") as (code, _):
        return offer(server, code, name)


def sees_board(server, key, device="", host=HOST, origin=URL):
    with server.dial(host, origin) as line:
        line.send(json.dumps({"challenge": "any", "device": device}))
        if not (challenge := json.loads(line.recv(60)).get("challenge")):
            return False
        proof = json.dumps({"proof": sign(key, f"tab {challenge}")})
        look = json.dumps({"id": 1, "action": "look", "arguments": {"view": {}}})
        return PRIVATE in str(heard_until_closed(line, proof, look, until="frame"))


def listed(home):
    return json.loads(home.call("devices", "--json").stdout)["devices"]


def test_the_qr_code_pairs_one_device_once(home, proxied):
    with pairing(home, "Work phone") as shown:
        assert shown.link == f"{URL}/#pair={shown.code}"
        assert proxied.address in shown.printed
        assert len(shown.printed.splitlines()) < 24
        with ThreadPoolExecutor() as threads:
            answers = list(threads.map(lambda _: offer(proxied, shown.code), range(4)))
        (given,) = filter(None, answers)
        status, said = shown.ending()
    assert (status, said.startswith("Paired: Work phone.")) == (0, True)
    assert sees_board(proxied, **given)
    assert [(each["id"], each["name"]) for each in listed(home)] == [
        (given["device"], "Work phone")
    ]
    stored = str(home.files())
    assert given["key"] not in stored
    assert shown.code not in stored


def test_a_code_may_be_typed_carelessly_but_not_wrongly(home, proxied):
    with Devices(home.paths).offering("") as (code, _):
        assert offer(proxied, code[:-1]) == offer(proxied, "-") == {}
        typed = code.lower().replace("-", " ").replace("0", "o").replace("1", "l")
        assert sees_board(proxied, **offer(proxied, f" {typed} "))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP])
def test_a_code_is_withdrawn_with_its_command(home, proxied, ending):
    with pairing(home) as shown:
        shown.process.send_signal(ending)
        assert shown.ending()[0] == 128 + ending
    assert offer(proxied, shown.code) == {}


@pytest.mark.parametrize("passed", [CODE_SECONDS, -2 * CODE_SECONDS])
def test_a_code_expires_even_if_its_command_never_ends(home, proxied, monkeypatch, passed):
    then = time.time() - passed
    monkeypatch.setattr(time, "time", lambda: then)
    with Devices(home.paths).offering("") as (code, _):
        assert offer(proxied, code) == {}


def test_pair_says_what_is_missing_and_shows_no_code_to_a_pipe_or_an_agent(home, serve):
    def complaint(**env):
        home.env |= env
        return home.on_terminal("pair", with_errors=True)

    assert "page_url =" in complaint()
    write_settings(home, f'page_url = "{URL}"')
    assert "setup service" in complaint()
    serve()
    assert "your own terminal" in home.call("pair", check=False).stderr
    assert "your own terminal" in complaint(CLAUDECODE="1")


def test_each_key_opens_only_its_own_door(home, proxied):
    first, second = paired(home, proxied), paired(home, proxied)
    local = {"host": "localhost", "origin": "http://localhost"}
    assert sees_board(proxied, **first)
    assert sees_board(proxied, proxied.key, **local)
    assert not sees_board(proxied, first["key"], second["device"])
    assert not sees_board(proxied, proxied.key)
    assert not sees_board(proxied, proxied.key, first["device"])
    assert not sees_board(proxied, **first, **local)


def test_only_that_host_and_origin_are_added_and_only_over_https(proxied):
    assert request(proxied, Host=HOST, Origin=URL, **{"X-Forwarded-Proto": "https"})[0] == 200
    assert request(proxied, Host=HOST, **{"X-Forwarded-Proto": "http"})[0] == 403
    for host in (f"{HOST}:8443", f"x.{HOST}", f"{HOST}.example", "other.example"):
        assert request(proxied, Host=host, **{"X-Forwarded-Host": HOST})[0] == 403
    for host, origin in (
        *((HOST, origin) for origin in (f"http://{HOST}", f"{URL}:8443", "http://localhost", None)),
        *(("other.example", URL), ("localhost", URL), ("localhost", "https://localhost")),
    ):
        with pytest.raises(InvalidStatus, match="403"):
            proxied.dial(host, origin)


def test_a_revoked_device_loses_its_line_and_the_others_keep_theirs(home, proxied):
    lost, kept = paired(home, proxied, "Old phone"), paired(home, proxied, "New phone")
    with proxied.dial(HOST, URL) as idle, proxied.dial(HOST, URL) as busy:
        for line in (idle, busy):
            shake_hands(line, **lost)
            assert PRIVATE in str(call(line, "look", view={}))
        refused = home.call("devices", "--revoke", "phone", check=False)
        assert (refused.returncode, len(listed(home))) == (1, 2)
        assert lost["device"] in refused.stderr
        assert "Revoked: Old phone" in home.call("devices", "--revoke", "old").stdout
        home.call("add", "Afterwards")
        heard = heard_until_closed(busy, ADD) + heard_until_closed(idle)
    assert "Afterwards" not in str(heard)
    assert "Intruder" not in home.progress.read_text()
    assert not sees_board(proxied, **lost)
    assert sees_board(proxied, **kept)
    for typo in ("", "old"):
        assert "No device matches" in home.call("devices", "--revoke", typo, check=False).stderr
    home.call("devices", "--revoke-all")
    assert not sees_board(proxied, **kept)
    assert "No device is paired" in home.call("devices").stdout


def test_a_device_belongs_to_the_address_at_which_it_was_paired(home, proxied):
    device = paired(home, proxied)
    with proxied.dial(HOST, URL) as line:
        shake_hands(line, **device)
        call(line, "ping")
        write_settings(home, 'page_url = "https://new.example"')
        assert not any(heard_until_closed(line, ADD))
    assert not sees_board(proxied, **device, host="new.example", origin="https://new.example")
    assert f"only while page_url is {URL}" in home.call("devices").stdout


def test_a_devices_own_name_stays_text(home, proxied):
    paired(home, proxied, "\x1b]0;x\x07Phone\nffffffff  Another")
    (line,) = home.call("devices").stdout.splitlines()
    assert line.isprintable()


def test_a_damaged_list_admits_nobody_and_is_not_overwritten(home, proxied):
    device, file = paired(home, proxied), Path(home.paths.data, "page/devices.json")
    file.write_text(damaged := file.read_text()[:-9])
    assert not sees_board(proxied, **device)
    assert f"{file} is damaged" in home.call("devices", "--revoke-all", check=False).stderr
    assert file.read_text() == damaged


def test_the_server_does_not_leave_the_port_that_the_proxy_forwards_to(home, proxied):
    proxied.stop()
    with socket.create_server(("127.0.0.1", proxied.port)) as other, ThreadPoolExecutor() as pool:
        pool.submit(lambda: other.accept()[0].close())
        refused = home.run("--serve", check=False)
    assert f"Port {proxied.port}, to which your proxy forwards" in refused.stderr
