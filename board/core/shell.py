"""Commands as text for a shell."""

import shlex
from collections.abc import Sequence


def shell_line(command: Sequence[str], folder: str) -> str:
    """What a person would type to run it there."""
    line = shlex.join(command)
    return f"cd {shlex.quote(folder)} && {line}" if folder else line
