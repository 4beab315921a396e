"""The messages of the one protocol: JSON objects, over a WebSocket or as lines over ssh.

A client calls: `{"id": 1, "action": "stop", "arguments": {"name": "..."}}`. The board sends:

    {"protocol": 1}                 first of all
    {"frame": ...}                  what there is to show, whenever that changes
    {"id": 1, "result": ...}        or "error", with words fit to show, if it did nothing
    {}                              a heartbeat, which a client over ssh sends back

Over ssh, a frame gives a row that has not changed as its index in that shelf of the frame before.
"""

from typing import Any

from pydantic import BaseModel

VERSION = 1  # Raise it when either side could no longer understand the other's last release.
HEARTBEAT_SECONDS = 15  # Silence tells a client that its line has died.
MAX_CALL_BYTES = 256 * 1024


class Call(BaseModel):
    id: int
    action: str
    arguments: dict[str, Any] = {}
