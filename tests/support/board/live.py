"""A live board on a test's home, and quick ways to change what is on it."""

import argparse
import asyncio
from pathlib import Path

from agent_board.cli.live_board import live_board
from agent_board.hooks.agents.shared.payloads import permission
from agent_board.hooks.recording.recorder import record


def board_on(home, *catalogues, lang="en", project=None, paths=None):
    args = argparse.Namespace(lang=lang, only_project=project, remote=None)
    return live_board(args, paths or home.paths, *catalogues)


async def until(condition):
    """The first true result of `condition`, while the event loop keeps running."""
    async with asyncio.timeout(60):
        while not (result := condition()):
            await asyncio.sleep(0.02)
    return result


def write_settings(home, text):
    Path(home.paths.settings).parent.mkdir(parents=True, exist_ok=True)
    Path(home.paths.settings).write_text(text)


def titles(board, shelf):
    return [row["title"] for row in board.state["shelves"][shelf]]


class Recorded:
    """A session whose events go straight to the recorder. No process waits for its answers."""

    def __init__(self, home, title, agent="claude", **origin):
        self._paths, self._agent = home.paths, agent
        self._origin = {"session": title.replace(" ", "-"), "cwd": str(home.project), **origin}
        self.event(kind="prompt", title=title, text=f"Please: {title}")

    def event(self, **event):
        record(self._paths, self._agent, event | self._origin)
        return self

    def ask(self, command):
        return self.event(**permission("Bash", {"command": command}))

    def stop(self, text="All done."):
        return self.event(kind="turn_end", text=text)

    def end(self):
        return self.event(kind="end", deliberate=True)
