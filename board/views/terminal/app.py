"""The terminal board as a program: its look, its title and its bell."""

from collections.abc import Callable

from rich.terminal_theme import TerminalTheme
from textual import events
from textual.app import App
from textual.color import Color
from textual.theme import Theme

from agent_board.board.live.actions import LiveBoard
from agent_board.board.views.terminal.actions import BoardScreen

# The lines name the terminal's colours, which Textual maps to these. Black is for faint rules.
# In order: background, panel, foreground; black, red, green, yellow, blue, magenta, cyan, muted.
_DARK = "#14171c #1e232b #dde2ea #363d49 #ff7b72 #6fd08c #f2c14e #79b0ff #c9a2f7 #5ccfdc #8d97a7"
_LIGHT = "#fcfcfa #eceef1 #20252d #cfd4dc #c0272d #1a7336 #8a5a00 #1559c0 #7a3fc0 #0a6e7c #5f6875"
# Behind a removed line, an added one, and the changed words of each.
_DARK_DIFF = "#35202a #17301f #7a2b32 #1f6135"
_LIGHT_DIFF = "#fdebe9 #e3f7e6 #f9b9b4 #a3e5b0"


class BoardApp(App[None]):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, board: LiveBoard, set_title: Callable[[str], None], *, dark: bool) -> None:
        super().__init__()
        self.view = BoardScreen(board)
        self._board = board
        self._set_title = set_title
        self._shown_title = ""
        self.ansi_theme_dark = self._add_theme("board-dark", _DARK, _DARK_DIFF, dark=True)
        self.ansi_theme_light = self._add_theme("board-light", _LIGHT, _LIGHT_DIFF, dark=False)
        self.theme = "board-dark" if dark else "board-light"

    def get_default_screen(self) -> BoardScreen:
        return self.view

    async def on_load(self) -> None:
        await self._board.refresh()  # Or the first frame would say that nothing needs the person.

    def on_mount(self) -> None:
        self.install_screen(self.view.session_screen, "session")
        self.run_worker(self._follow_board())

    async def on_event(self, event: events.Event) -> None:
        is_person = isinstance(event, events.Key | events.MouseScrollDown | events.MouseDown)
        if is_person and self.screen is self.view.session_screen:
            self.view.session_screen.attend()
        await super().on_event(event)

    async def _follow_board(self) -> None:
        async with self._board:
            async for state in self._board.changes():
                self.view.show(state)
                if self.view.session_screen in self.screen_stack:
                    self.view.session_screen.outdate()
                count = f"({len(state['needs'])}) " if state["needs"] else ""
                title = f"{'⚠ ' if state['error'] else count}agent-board"
                if title != self._shown_title:
                    self._shown_title = title
                    self._set_title(title)

    async def ring(self) -> None:
        self.bell()

    def _add_theme(self, name: str, palette: str, diff: str, *, dark: bool) -> TerminalTheme:
        background, panel, foreground, *colours = palette.split()
        rule, red, green, yellow, blue, *_ = colours
        self.register_theme(
            Theme(
                name,
                primary=blue,
                warning=yellow,
                error=red,
                success=green,
                foreground=foreground,
                background=background,
                surface=background,
                panel=panel,
                dark=dark,
                variables={"border-blurred": rule},
            )
        )
        *normal, muted = (Color.parse(colour).rgb for colour in colours)
        back, fore = Color.parse(background).rgb, Color.parse(foreground).rgb
        removed, added, *marks = (Color.parse(colour).rgb for colour in diff.split())
        bright = [muted, removed, added, *normal[3:5], *marks, fore]
        return TerminalTheme(back, fore, [*normal, fore], bright)
