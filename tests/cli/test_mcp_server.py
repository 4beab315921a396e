"""The MCP server as a process: its protocol versions, what it loads, and how it ends."""

import os
import signal
import subprocess

import pytest
from mcp import types
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from tests.support.mcp_client import started_server, with_client
from tests.support.sandbox import PROGRAM

CLIENT = {"name": "test", "version": "1"}


def stateless(version):
    fields = {"protocolVersion": version, "clientInfo": CLIENT, "clientCapabilities": {}}
    return {"_meta": {f"io.modelcontextprotocol/{key}": fields[key] for key in fields}}


def text_of(result):
    return result["isError"], result["content"][0]["text"]


@pytest.mark.parametrize("mode", ["legacy", *MODERN_PROTOCOL_VERSIONS])
def test_the_sdks_client_is_served_with_a_handshake_and_without(home, mode):
    async def use(client):
        await client.list_tools()  # Now it checks results against their schemas.
        report = await client.call_tool("board_report", {"title": "Shed", "steps": ["- [~] a"]})
        return report, await client.call_tool("board_status", {})

    report, status = with_client(home, use, mode=mode)
    assert report.structured_content == {"result": "Recorded: 0 of 1 steps done."}
    assert status.structured_content["working"][0]["title"] == "Shed"


def test_a_client_may_shake_hands_in_any_version_after_giving_up_on_discovery(home):
    with started_server(home) as server:
        refused = server.ask("server/discover", stateless("2099-01-01"))
        assert refused["code"] == types.UNSUPPORTED_PROTOCOL_VERSION
        offered = server.ask("server/discover", stateless(refused["data"]["supported"][0]))
        assert offered["supportedVersions"] == list(MODERN_PROTOCOL_VERSIONS)
        server.send("notifications/cancelled", {"requestId": "asked"})
        for version in HANDSHAKE_PROTOCOL_VERSIONS:
            hello = {"protocolVersion": version, "clientInfo": CLIENT, "capabilities": {}}
            agreed = types.InitializeResult.model_validate(server.ask("initialize", hello))
            assert agreed.protocol_version == version
            server.send("notifications/initialized")
            assert server.ask("tools/list")["tools"][0]["name"] == "board_status"
            assert not server.call("board_status")["isError"]


def test_listing_the_tools_loads_nothing_that_only_a_call_needs(home, tmp_path):
    with (
        open(tmp_path / "imports", "w") as log,
        started_server(home, {"PYTHONPROFILEIMPORTTIME": "1"}, log) as server,
    ):
        server.ask("tools/list")
    lines = (tmp_path / "imports").read_text().splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "zeromcp" in loaded
    assert not loaded & {"mcp", "pydantic_core", "_ssl", "agent_board.hooks.caller"}


def test_a_slow_call_holds_up_no_other_and_a_cancelled_one_is_not_answered(home, tmp_path):
    gate, bd = tmp_path / "gate", tmp_path / "bd"
    os.mkfifo(gate)
    bd.write_text(f"#!/bin/sh\n[ ! -p {gate} ] || cat {gate}\nexit 1\n")
    bd.chmod(0o755)
    with started_server(home, {"PATH": f"{tmp_path}:{home.env['PATH']}"}) as server:
        server.send("tools/call", {"name": "lifecycle_status"}, id="slow")
        with open(gate, "w"):  # This returns once `bd` is reading.
            gate.unlink()
            server.send("notifications/cancelled", {"requestId": "slow"})
            assert not server.call("board_status")["isError"]


def test_after_an_upgrade_a_tool_does_nothing_and_says_to_reconnect(home, tmp_path):
    installed = tmp_path / "agent_board-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: agent-board\nVersion: 1.0\n")
    (installed / "RECORD").write_text("agent_board/cli/main.py,sha256=old,1\n")
    with started_server(home, {"PYTHONPATH": str(tmp_path)}) as server:
        assert not server.call("board_status")["isError"]
        installed.rename(tmp_path / "agent_board-2.0.dist-info")
        before = home.files()
        is_error, text = text_of(server.call("board_report", title="Shed"))
        assert is_error
        assert "reconnect" in text
    assert home.files() == before


def test_a_fault_or_a_bad_line_is_an_error_without_a_traceback_and_the_server_goes_on(
    home, tmp_path
):
    (tmp_path / "pydantic.py").write_text("raise KeyError('secret')")
    with started_server(home, {"PYTHONPATH": str(tmp_path)}, subprocess.DEVNULL) as server:
        failed = text_of(server.call("lifecycle_status"))
        assert failed == (True, "lifecycle_status failed with an unexpected KeyError")
        print("{not JSON", file=server.stdin, flush=True)
        assert str(types.PARSE_ERROR) in server.stdout.readline()
        assert not server.call("board_status")["isError"]


def test_ctrl_c_ends_it_while_its_input_is_open(home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([PROGRAM, "--mcp"], env=home.env, **pipes) as server:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=server.stdin, flush=True)
        server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == -signal.SIGINT
