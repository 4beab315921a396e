"""Starting a program that has nothing more to do with its starter. Hooks do, so no `subprocess`."""

import os

HANDED_OVER = 3  # the descriptor under which the program finds the one that it was given
# The shell leaves at once, so the program is no descendant of an agent, which may kill all those.
_SCRIPT = 'cd / && exec 3<&0 && { "$@" </dev/null & }'
# What an alert needs to leave the machine. Proxies are also named in lower case.
NETWORK_VARIABLES = (
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"),
)
# An agent's environment holds keys, and says that its holder is part of that agent.
_KEPT = (
    *("HOME", "PATH", "USER", "LOGNAME", "LANG", "TZ", "TMPDIR", "TMP", "TEMP", "SSH_CONNECTION"),
    *("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "LD_LIBRARY_PATH"),
    *NETWORK_VARIABLES,
)
_KEPT_FAMILIES = ("LC_", "XDG_")


def detach(command: list[str], descriptor: int, env: dict[str, str] | None = None) -> int:
    """It starts in `/`, with none of our streams and little of our environment, plus `env`.

    Returns the shell's pid. A caller that lives on should reap it; a hook has no time to.
    """
    kept = {
        name: value
        for name, value in os.environ.items()
        if name.upper() in _KEPT or name.startswith(_KEPT_FAMILIES)
    }
    streams = [
        (os.POSIX_SPAWN_DUP2, descriptor, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        (os.POSIX_SPAWN_DUP2, 1, 2),
    ]
    arguments = ["sh", "-c", _SCRIPT, "sh", *command]
    # Not every Python can ask for a new session here, so that is left to `cut_loose`.
    return os.posix_spawn(
        "/bin/sh", arguments, kept | (env or {}), file_actions=streams, setpgroup=0, setsigmask=()
    )


def cut_loose() -> None:
    """For the detached program: it gives up the terminal, and any pipe that an agent left open."""
    os.setsid()
    os.closerange(HANDED_OVER + 1, max(map(int, os.listdir("/dev/fd"))) + 1)
    os.set_inheritable(HANDED_OVER, False)
