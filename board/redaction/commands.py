"""Passwords on a command line, where only the program says what a short flag means."""

from agent_board.board.redaction.looks import is_placeholder, is_strong_password
from agent_board.board.redaction.scanning import JUDGED, LOWER, Span, run_end, value_at

# For each flag, how the programs or subcommands that take a password with it start.
_PROGRAMS = {
    "-p": ("sshpass", "login", "mongo", "rabbitmqadmin", "cqlsh", "cypher-shell", "useradd"),
    "-P": ("sqlcmd", "bcp", "isql", "mosquitto_", "ipmitool", "zip", "unzip", "ssh-keygen"),
    "-a": ("redis-", "valkey-"),
    "-w": ("ldap", "add-generic-password", "add-internet-password"),
    "-k": ("openssl",),
    "-N": ("ssh-keygen",),
    "-A": ("snmp",),
    "-X": ("snmp",),
}
# These take it with no space: after `mysql -p ` comes the database.
_JOINED = ("mysql", "mariadb", "7z", "rar", "unrar", "sshpass")
_USER_FLAGS = ("--user", "--proxy-user", "--auth", "--basic-auth", "-U", "-a")
_READS_PASSWORD = ("sudo -S", "chpasswd", "-stdin", "--with-token", "passwd", "kinit", "secret ")


def command_passwords(text: str) -> list[Span]:
    spans = _piped(text) if "|" in text else []
    at = text.find(" -")
    while at >= 0:
        end = run_end(text, at + 1, LOWER + LOWER.upper() + "-")
        if span := _password(text, at + 1, end):
            spans.append(span)
            end = span[1]
        at = text.find(" -", end)
    return spans


def _password(text: str, start: int, end: int) -> Span | None:
    flag = text[start:end]
    is_joined = flag.startswith("-p") and text[start + 2 : start + 3].strip() != ""
    takes_user = flag in _USER_FLAGS or (flag.endswith("u") and len(flag) <= 6)
    if not (is_joined or takes_user or flag in _PROGRAMS or flag == "-b"):
        return None
    command = _command_before(text, start)
    at = end + 1
    if is_joined and any(word.startswith(_JOINED) for word in command):
        at, flag = start + 2, ""
    elif not text.startswith((" ", "="), end):
        return None
    first, last, _ = value_at(text[at : at + JUDGED], 0)
    value = text[at + first : at + last]
    if is_placeholder(value) or value.startswith("-"):
        return None
    if not flag or any(word.startswith(_PROGRAMS.get(flag, ())) for word in command):
        is_port = (
            value.replace(":", "").isdigit() and command[-1:] != ["sshpass"] and len(value) < 6
        )
        return None if is_port and flag else value_at(text, at)[:2]
    if takes_user:
        user, _, password = value.replace("%", ":", flag == "-U").partition(":")
        if is_placeholder(password) or password.isdigit() and user.isdigit():
            return None
        if is_strong_password(password) or any(
            word.startswith(("curl", "http", "smb")) for word in command
        ):
            return at + first + len(user) + 1, value_at(text, at)[1]
        return None
    return value_at(text, at)[:2] if is_strong_password(value) and "/" not in value else None


def _command_before(text: str, at: int) -> list[str]:
    """The words of the command that a flag at `at` belongs to, each without its folder."""
    command = text[max(0, at - 2 * JUDGED) : at].replace("\\\n", " ")
    for separator in ("&&", "| ", "; ", "\n", " ssh ", " scp ", "`"):
        command = command.rpartition(separator)[2]
    words = command.encode("ascii", "replace").decode().replace("?", " ").split()
    return [word.rpartition("/")[2].lstrip("\"'($") for word in words]


def _piped(text: str) -> list[Span]:
    """As in `echo PASSWORD | sudo -S`."""
    spans = []
    at = text.find("echo ")
    while at >= 0:
        at += len("echo ")
        at += len("-n ") * text.startswith("-n ", at)
        line = text[at : at + 2 * JUDGED]
        start, end, _ = value_at(line, 0)
        pipe = line[end:].lstrip("\"' ")
        is_read = pipe.startswith("|") and any(sign in pipe for sign in _READS_PASSWORD)
        if is_read and not is_placeholder(line[start:end].rpartition(":")[2]):
            spans.append((at + start, at + end))
        at = text.find("echo ", at)
    return spans
