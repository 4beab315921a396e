"""Addresses of the page behind the person's own HTTPS proxy. None of them holds a key."""

import re

_HTTPS_ORIGIN = re.compile(
    r"https://(?P<host>[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])(?::(?P<port>[0-9]{1,5}))?/?"
)


def https_origin(url: str) -> str | None:
    """As a browser writes it in `Origin`; None unless it is HTTPS, a host and perhaps a port.

    A path is refused, since whatever else that host served could read a device's key.
    """
    if not (found := _HTTPS_ORIGIN.fullmatch(url.lower())):
        return None
    if not 0 < (port := int(found["port"] or 443)) < 65536:
        return None
    return f"https://{found['host']}" if port == 443 else f"https://{found['host']}:{port}"


def page_link(page_url: str, *, session: str = "", card: str = "") -> str:
    """Where a card, a session or else the whole board shows. `static/common/address.js` reads it.

    With both, the session still opens after the card has gone.
    """
    from urllib.parse import urlencode  # Checking the setting does not need it.

    parts = {name: value for name, value in (("session", session), ("card", card)) if value}
    return f"{page_url}/#{urlencode(parts, errors='replace')}" if parts else f"{page_url}/"
