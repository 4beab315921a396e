"""This process's standard streams."""

import os
import select
import stat

_MOST = 1 << 20


def ready_input(*, only_if_ended: bool) -> bytes:
    """What is already on standard input, for a command that must never wait for it.

    It takes nothing from a terminal, whose input is the shell's. A file keeps its position.
    `only_if_ended` leaves alone a pipe that is still open, since it may feed another program.
    """
    data = b""
    try:
        mode = os.fstat(0).st_mode
        if stat.S_ISREG(mode):
            return os.pread(0, _MOST, 0)
        if not (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)):
            return b""
        poller = select.poll()
        poller.register(0, select.POLLIN)
        wanted = select.POLLHUP if only_if_ended else select.POLLIN
        while len(data) < _MOST and any(events & wanted for _, events in poller.poll(0)):
            if not (more := os.read(0, _MOST)):
                break
            data += more
    except OSError:
        return b""
    return data


def show_one_terminal() -> None:
    """Makes standard output the terminal of standard error, and gives that a size if it has none.

    Textual and Rich each find the size in their own way, and redraw for ever if they disagree.
    """
    import termios

    os.dup2(2, 1)
    if not all(termios.tcgetwinsize(1)):
        termios.tcsetwinsize(1, (24, 80))
