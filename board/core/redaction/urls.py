"""The user and password before the `@` of a URL or a connection string."""

from agent_board.board.core.redaction.scanning import ALNUM, DIGITS, WORD, Span, run_end, run_start
from agent_board.board.core.redaction.words import is_password_like, is_placeholder

_URL = WORD + "='"


def url_passwords(text: str) -> list[Span]:
    spans = []
    at = text.find("@")
    while at >= 0:
        start, end = run_start(text, at, _URL), run_end(text, at, _URL)
        first, *urls = text[start:end].split("://")
        if not urls and (span := _password_without_scheme(first)):
            spans.append((start + span[0], start + span[1]))
        start += len(first)
        for url in urls:
            start += len("://")
            if size := _credentials_size(url):
                spans.append((start, start + size))
            start += len(url)
        at = text.find("@", end)
    return spans


def _credentials_size(url: str) -> int:
    size = url.find("@")
    if size < 0:
        return 0
    # A password may hold `@` and `/`, but one in the query, or after a slash, is no part of it.
    rest = url[size:].partition("/@")[0]
    query = rest.find("?", max(0, rest.find("/")))
    size += rest.rfind("@", 0, query if query > 0 and "=" in rest[query:] else None)
    user, colon, password = url[:size].partition(":")
    if not colon:
        return size if size >= 20 and not user.strip(ALNUM + "-_") else 0  # A token as the user.
    port = run_end(password, 0, DIGITS)
    is_port = 1 < port <= 5 and password.startswith(("/", "?", "#", ","), port)
    if url.startswith(("user:pass@", "user:password@", "username:password@")):
        return 0
    return 0 if "/" in user or "[" in user or is_port or is_placeholder(password) else size


def _password_without_scheme(word: str) -> Span | None:
    """As in `ann:PASSWORD@tcp(db)/app` or Oracle's `ann/PASSWORD@db`."""
    credentials, _, host = word.rpartition("@")
    user_end = credentials.rfind(":") if ":" in credentials else credentials.find("/")
    if word.startswith("jdbc:") and "/" in credentials[user_end:]:
        user_end = credentials.find("/", user_end)
    password = credentials[user_end + 1 :]
    is_version = host.startswith(("sha256:", *DIGITS)) and host.count(".") < 3
    if user_end <= 0 or not host or is_version:
        return None
    is_secret = is_password_like(password) or host.startswith(("tcp(", "unix("))
    return (user_end + 1, len(credentials)) if is_secret and not is_placeholder(password) else None
