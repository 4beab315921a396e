"""Who may use the page: whoever can prove that they hold its key, or a paired device's.

A connection never carries the key, so a stranger who takes the port learns nothing from a tab
that reconnects. It is no cookie either, as a browser shares those among all ports of a host.
"""

import hmac
import json
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.typing import Origin

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.store.records import read_record, write_record
from agent_board.board.store.settings import read_settings
from agent_board.board.system import files
from agent_board.board.system.locks import Lock
from agent_board.board.system.paths import Paths
from agent_board.board.views.page.devices import Device, Devices

LOOPBACK = "127.0.0.1"
HANDSHAKE_SECONDS = 10
_SECRET_BYTES = 32


@dataclass(frozen=True)
class Key:
    text: str

    def proof(self, side: Literal["server", "tab"], challenge: str) -> str:
        return _sign(self.text.encode(), f"{side} {challenge}")

    def is_proof(self, claim: str, side: Literal["server", "tab"], challenge: str) -> bool:
        return hmac.compare_digest(claim.encode(), self.proof(side, challenge).encode())


class Access:
    """The key to one board on one port. It outlives the server, so that open tabs reconnect."""

    def __init__(self, paths: Paths, port: int) -> None:
        self.port = port
        self.address = f"http://{LOOPBACK}:{port}/"
        self.opener = Path(f"{_stem(paths)}.html")
        self.devices = Devices(paths)
        self._paths = paths
        self._secret = _secret(paths)
        # Bound to the port, so that nobody can pass our proofs off as those of another port.
        self.key = Key(_sign(self._secret, f"{port} {paths.progress}"))

    @property
    def link(self) -> str:
        """A fragment is never sent to a server, nor in a Referer."""
        return f"{self.address}#key={self.key.text}"

    def page_url(self) -> str | None:
        """Read each time, since a server may run for weeks. Unreadable settings admit no proxy."""
        with suppress(BoardError, OSError):
            return read_settings(self._paths.settings).get("page_url")
        return None

    def key_of(self, device: Device) -> Key:
        return Key(_sign(self._secret, f"device {device.id} {device.paired_at} {device.page_url}"))

    def paired(self, device_id: str) -> Device | None:
        """The device, if it may use the page at this moment."""
        with suppress(BoardError, OSError):
            if (device := self.devices.find(device_id)) and device.page_url == self.page_url():
                return device
        return None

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
                return self.key.is_proof(str(claim), "server", challenge)
        except (OSError, WebSocketException, ValueError, LookupError, TypeError):
            return False


def last_port(paths: Paths) -> int | None:
    try:
        port = (read_record("page", f"{_stem(paths)}.json") or {}).get("port")
    except BoardError:
        return None
    return port if isinstance(port, int) and 0 < port < 65536 else None


def served(paths: Paths) -> Access | None:
    """The access to this board's page, if its server is running."""
    access = Access(paths, port) if (port := last_port(paths)) else None
    return access if access and access.is_served() else None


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
