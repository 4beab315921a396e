"""Someone at the terminal board, by Textual's pilot."""

from contextlib import asynccontextmanager

from textual.events import Paste

from agent_board.board.views.terminal.app import BoardApp
from agent_board.board.views.terminal.drawing.lines import ADDED_MARK, REMOVED_MARK
from agent_board.cli.commands.watch import CATALOGUES
from tests.support.board.live import board_on, until


class Watcher:
    def __init__(self, pilot, board, titles):
        self.pilot, self.app, self.board, self.titles = pilot, pilot.app, board, titles

    def lines(self):
        """What each widget has drawn in view, from the top of the screen."""
        drawn = []
        for widget in self.app.screen.query("Lines, Input, Label, OptionList, TextArea"):
            if widget.region:
                visible = self.app.screen.find_widget(widget).visible_region
                strips = widget.render_lines(visible.translate(-widget.region.offset))
                drawn += [strip.text for strip in strips]
        return drawn

    def screen(self):
        return "\n".join(line.rstrip() for line in self.lines())

    def selected(self):
        return next((line for line in self.lines() if line.startswith("▌")), "")

    def marked(self):
        """The changed words of the diffs on the screen."""
        panes = self.app.screen.query("Lines")
        cells = (cell for pane in panes for line in pane.lines for cell in line)
        return [text for text, style in cells if style in (ADDED_MARK, REMOVED_MARK)]

    async def sees(self, *texts):
        await until(lambda: all(text in self.screen() for text in texts))
        await self.pilot.pause()

    async def sees_no(self, text):
        await until(lambda: text not in self.screen())

    async def press(self, *keys):
        """Like a person, who takes a moment to see what has just arrived."""
        for key in keys:
            await until(lambda: getattr(self.app.screen, "is_steady", True))
            await self.pilot.press(key)

    def unread(self):
        rows = (row for rows in self.board.state["shelves"].values() for row in rows)
        return [row["title"] for row in rows if row["unread"]]

    async def instruct(self, text):
        """On a session's screen, once the session can take it."""
        session = self.app.screen.session
        await until(lambda: session.controls and session.controls["send"]["can"])
        await self.press("i")
        self.app.post_message(Paste(text))
        await self.sees(text.splitlines()[-1])
        await self.press("enter")
        await self.sees_no("Next instruction")

    async def allow(self):
        await until(self.app.view.has_read_whole)
        await self.press("1")


@asynccontextmanager
async def watching(board, size=(80, 24)):
    """A failed test's report shows what was last on the screen."""
    titles, last_screen = [], ""
    try:
        async with BoardApp(board, titles.append, dark=True).run_test(size=size) as pilot:
            watcher = Watcher(pilot, board, titles)
            await until(lambda: titles)
            await pilot.pause()
            try:
                yield watcher
            finally:
                last_screen = watcher.screen()
    finally:
        print(last_screen)  # While the app runs, a print would get past pytest's capture.


def watch(home, size=(80, 24), lang="en"):
    return watching(board_on(home, *CATALOGUES, lang=lang), size)
