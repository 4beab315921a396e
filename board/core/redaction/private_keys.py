"""Private keys in PEM blocks."""

from agent_board.board.core.redaction.scanning import ALNUM, Span, run_end, run_start

_HEADERS = ("Proc-Type: ", "Version: ", "Comment: ")


def private_keys(text: str) -> list[Span]:
    """Each block, whole or cut off. A first line with no key after it is only talk of one."""
    spans = []
    at = text.find("PRIVATE KEY")
    while at >= 0:
        begin = text.rfind("BEGIN", max(0, at - 36), at)
        end = run_end(text, at + len("PRIVATE KEY"), " BLOCK")
        if begin >= 0 and text.startswith("----", end):
            end = run_end(text, end, "-")
            if _starts_key(text[end : end + 200]):
                end = _key_end(text, end)
                spans.append((run_start(text, run_start(text, begin, " "), "-"), end))
        at = text.find("PRIVATE KEY", end)
    return spans


def _starts_key(body: str) -> bool:
    body = body.replace("\\n", "\n").replace("\\r", "").lstrip(" \t\r\n\"'+,>")
    size = run_end(body, 0, ALNUM + "+/")
    return (
        size >= 16
        or size == len(body)
        or body.startswith(("\n", "…", "...", "--", " --"), size)
        or body.startswith(_HEADERS)
    )


def _key_end(text: str, at: int) -> int:
    last = text.find("PRIVATE KEY", at)
    if last < 0:
        return _cut_off_end(text, at)
    end = last + len("PRIVATE KEY")
    end += len(" BLOCK") * text.startswith(" BLOCK", end)
    return run_end(text, end + text.startswith(" -", end), "-")


def _cut_off_end(text: str, at: int) -> int:
    """Before the first line of ordinary words, so that the rest of a message is not lost."""
    first, *lines = text[at:].split("\n")
    at += len(first)
    for line in lines:
        words = line.split()
        is_header = any(header in line for header in _HEADERS)
        if sum(map(str.isalpha, words)) > 2 and max(map(len, words)) < 16 and not is_header:
            break
        at += len(line) + 1
    return at
