"""Who may use the page: whoever can prove that they hold its key.

The key itself never crosses the wire, so a stranger who takes the port learns nothing from a tab
that reconnects. It is no cookie either, as a browser shares those among all ports of a host.
"""

import hmac
import json
import secrets
import socket
from pathlib import Path
from typing import Literal

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.typing import Origin

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.store.records import read_record, write_record
from agent_board.board.system import files
from agent_board.board.system.locks import Lock
from agent_board.board.system.paths import Paths

LOOPBACK = "127.0.0.1"
HANDSHAKE_SECONDS = 10
_SECRET_BYTES = 32


class Access:
    """The key to one board on one port. It outlives the server, so that open tabs reconnect."""

    def __init__(self, paths: Paths, port: int) -> None:
        self.port = port
        self.address = f"http://{LOOPBACK}:{port}/"
        self.opener = Path(f"{_stem(paths)}.html")
        self._paths = paths
        # Bound to the port, so that nobody can pass our proofs off as those of another port.
        self._key = _sign(_secret(paths), f"{port} {paths.progress}")

    @property
    def link(self) -> str:
        """A fragment is never sent to a server, nor in a Referer."""
        return f"{self.address}#key={self._key}"

    def proof(self, side: Literal["server", "tab"], challenge: str) -> str:
        return _sign(self._key.encode(), f"{side} {challenge}")

    def is_proof(self, claim: str, side: Literal["server", "tab"], challenge: str) -> bool:
        return hmac.compare_digest(claim.encode(), self.proof(side, challenge).encode())

    def publish(self) -> None:
        """Browsers are sent to the opener, because other users can read a command line."""
        write_record("page", f"{_stem(self._paths)}.json", {"port": self.port})
        page = f'<!doctype html><meta http-equiv="refresh" content="0;url={self.link}">\n'
        files.replace(str(self.opener), page.encode(), mode=0o600)

    def is_served(self) -> bool:
        """Whether what listens on the port is this board's own server."""
        challenge = secrets.token_hex()
        try:
            with (
                socket.create_connection((LOOPBACK, self.port), HANDSHAKE_SECONDS) as line,
                connect(
                    f"ws://{LOOPBACK}:{self.port}/live",
                    sock=line,
                    origin=Origin(self.address.rstrip("/")),
                    open_timeout=HANDSHAKE_SECONDS,
                    close_timeout=1,
                ) as server,
            ):
                server.send(json.dumps({"challenge": challenge}))
                claim = json.loads(server.recv(HANDSHAKE_SECONDS))["proof"]
                return self.is_proof(str(claim), "server", challenge)
        except (OSError, WebSocketException, ValueError, LookupError, TypeError):
            return False


def last_port(paths: Paths) -> int | None:
    try:
        port = (read_record("page", f"{_stem(paths)}.json") or {}).get("port")
    except BoardError:
        return None
    return port if isinstance(port, int) and 0 < port < 65536 else None


def _stem(paths: Paths) -> str:
    return f"{paths.data}/page/{digest(paths.progress)}"


def _secret(paths: Paths) -> bytes:
    path = f"{paths.data}/page/secret"
    with Lock(f"{path}.lock", HANDSHAKE_SECONDS):
        secret = files.read_bytes(path)
        if len(secret) < _SECRET_BYTES:
            secret = secrets.token_bytes(_SECRET_BYTES)
            files.replace(path, secret, mode=0o600)
    return secret


def _sign(key: bytes, text: str) -> str:
    return hmac.new(key, text.encode(errors="replace"), "sha256").hexdigest()
