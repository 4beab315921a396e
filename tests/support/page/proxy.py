"""Caddy in front of the page, with TLS on loopback."""

import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress

from tests.support.harness.network import reserve_port
from tests.support.sandbox import TOOLS, need, wait_until

HOST, OTHER_HOST = "board.localhost", "other.localhost"
# The site is the recipe of docs/phone.md. The options keep Caddy from changing this machine.
_CADDYFILE = """{{
    admin off
    skip_install_trust
    auto_https disable_redirects
    servers {{
        protocols h1 h2
    }}
}}
{host}:{port}, {other}:{port} {{
    bind 127.0.0.1
    tls internal
    reverse_proxy 127.0.0.1:{upstream}
}}
"""


@contextmanager
def caddy(folder, port, upstream):
    """It also forwards OTHER_HOST, which the page must refuse by itself."""
    program = TOOLS / "bin/caddy"
    need(program.exists(), "Caddy is not installed: see .ci/install.d")
    folder.mkdir(exist_ok=True)
    config = _CADDYFILE.format(host=HOST, other=OTHER_HOST, port=port, upstream=upstream)
    (folder / "Caddyfile").write_text(config)
    with (
        open(folder / "log", "w") as log,
        subprocess.Popen([program, "run"], cwd=folder, env={"HOME": folder}, stderr=log) as process,
    ):
        try:
            for host in (HOST, OTHER_HOST):
                wait_until(lambda host=host: process.poll() or _has_certificate(host, port))
            assert not process.returncode, (folder / "log").read_text()
            yield process
        finally:
            process.kill()


@contextmanager
def proxy_address():
    with reserve_port() as reserved:
        port = reserved.getsockname()[1]
        yield port, f"https://{HOST}:{port}"


def _has_certificate(host, port):
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with (
        suppress(OSError),
        socket.create_connection(("127.0.0.1", port)) as line,
        context.wrap_socket(line, server_hostname=host),
    ):
        return True
    return False
