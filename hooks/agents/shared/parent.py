"""What a hook's parent process says about a session, for agents whose payloads say nothing."""

from __future__ import annotations

from agent_board.board.system.processes import command_line, reads_terminal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.recording.event import Event

# An editor or another program is at the other end, perhaps with a person behind it.
_SERVER_OPTIONS = ("--acp", "--experimental-acp", "--server", "--headless")


def runs(pid: int, *programs: str) -> bool:
    return is_command_of(command_line(pid), *programs)


def is_command_of(words: list[str], *programs: str) -> bool:
    """Whether it starts one of the programs, or an interpreter that runs one."""
    operands = [word for word in words if not word.startswith("-")]
    return any(f"/{word}".endswith(programs) for word in operands[:2])


def describe_parent(event: Event, pid: int, *programs: str) -> None:
    if not runs(pid, *programs):
        return
    options = {word.partition("=")[0] for word in command_line(pid)}
    prompted = any(map(_is_prompt_option, options))
    event["pid"] = pid
    event["attended"] = not prompted and reads_terminal(pid)
    if prompted or event["kind"] != "end":  # A window that closes takes its terminal with it.
        event["headless"] = not event["attended"] and options.isdisjoint(_SERVER_OPTIONS)


def _is_prompt_option(word: str) -> bool:
    """Short options can be joined, as in `-sp`."""
    return word == "--prompt" or (word[:1] == "-" and word[1:].isalpha() and "p" in word)
