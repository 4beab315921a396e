"""Passwords on a command line, where only the program says what a short flag means."""

from agent_board.board.core.redaction.scanning import DIGITS, LOWER, SAMPLE, Span, run_end, value_at
from agent_board.board.core.redaction.words import is_key_like, is_placeholder, is_strong_password

# For each flag, how the programs or subcommands that take a password with it start.
_PROGRAMS = {
    "-p": ("sshpass", "mongo", "rabbitmqadmin", "cqlsh", "cypher-shell", "useradd"),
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
_READS_PASSWORD = ("sudo -S", "chpasswd", "-stdin", "--with-token", "kinit", "secret ")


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
    takes_user = flag in _USER_FLAGS or (flag.endswith("u") and len(flag) <= 6)
    if not (takes_user or flag in _PROGRAMS or flag.startswith("-p") or "b" in flag[:4]):
        return None
    command = _command_before(text, start)
    if command[-1:] == ["htpasswd"]:
        return _last_argument(text, end) if "b" in flag else None
    is_joined = flag.startswith("-p") and text[start + 2 : start + 3].strip() != ""
    is_joined = is_joined and _runs(command, _JOINED) and "find" not in command
    if not is_joined and not text.startswith((" ", "="), end):
        return None
    at = start + 2 if is_joined else end + 1
    first, last, _ = value_at(text[at : at + SAMPLE], 0)
    value = text[at + first : at + last]
    is_ports = ":" in value and not value.strip(DIGITS + ".:")
    if is_ports or is_placeholder(value) or value.startswith("-") or command[-1:] == ["mkdir"]:
        return None
    if is_joined or _runs(command, _PROGRAMS.get(flag, ())) or (flag == "-p" and _logs_in(command)):
        return value_at(text, at)[:2]
    if takes_user:
        return _password_after_user(text, at, value, command)
    is_secret = flag in ("-p", "-P", "-w") and is_strong_password(value) and "/" not in value
    return value_at(text, at)[:2] if is_secret else None


def _runs(command: list[str], programs: tuple[str, ...]) -> bool:
    return any(word.startswith(programs) for word in command)


def _logs_in(command: list[str]) -> bool:
    """`docker login`, `oc login URL` and their like, but not a sentence about logging in."""
    if "login" not in command:
        return False
    following = command[command.index("login") + 1 :][:1]
    return not following or not following[0].isalpha()


def _password_after_user(text: str, at: int, value: str, command: list[str]) -> Span | None:
    is_samba = _runs(command, ("smb", "rpcclient"))
    user, _, password = value.partition("%" if is_samba else ":")
    is_client = is_samba or _runs(command, ("curl", "http", "xh"))
    if not password:  # Some services take a key as the user.
        return value_at(text, at)[:2] if is_client and is_key_like(user) else None
    if is_placeholder(password) or not (is_client or is_strong_password(password)):
        return None
    start, end, _ = value_at(text, at)
    return start + len(user) + 1, end


def _last_argument(text: str, at: int) -> Span | None:
    """In `htpasswd -b FILE USER PASSWORD`; with `-n` there is no file."""
    arguments = text[at : at + 2 * SAMPLE]
    start = end = 0
    for _ in range(2 if "n" in text[at - 3 : at] else 3):
        start, end, is_quoted = value_at(arguments, run_end(arguments, end, " "))
        password, end = (at + start, at + end), end + is_quoted
    return None if is_placeholder(text[password[0] : password[1]]) else password


def _command_before(text: str, at: int) -> list[str]:
    """The words of the command that a flag at `at` belongs to, each without its folder."""
    command = text[max(0, at - 2 * SAMPLE) : at].replace("\\\n", " ")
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
        line = text[at : at + 2 * SAMPLE]
        start, end, _ = value_at(line, 0)
        pipe = line[end:].lstrip("\"' ")
        is_read = pipe.startswith("|") and any(sign in pipe for sign in _READS_PASSWORD)
        if is_read and not is_placeholder(line[start:end].rpartition(":")[2]):
            spans.append((at + start, at + end))
        at = text.find("echo ", at)
    return spans
