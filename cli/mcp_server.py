"""The MCP server, which every session of every agent starts."""

import sys
import threading
import traceback
from importlib.metadata import Distribution, distribution
from typing import TYPE_CHECKING

from agent_board.board.store.settings import lifecycle_is_on
from agent_board.board.system.paths import Paths
from agent_board.board.system.signals import die_on_ctrl_c
from agent_board.cli import board_tools, lifecycle_tools
from agent_board.cli.mcp.tools import Call, Json, Tool, refusal
from agent_board.hooks.agents.shared.call import option

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.hooks.caller import Caller

_UPGRADED = (
    "agent-board was upgraded or removed while this server ran, so nothing was done. "
    "Ask the person to reconnect the MCP server `agent-board`, or to restart this session."
)


def launch() -> None:
    """What the launcher calls, with the folders before the arguments."""
    data, config, progress, *args = sys.argv[1:]
    serve(Paths(data, config, progress), option(args, "--agent"), None)


def serve(paths: Paths, agent: str | None, lang: str | None) -> None:
    # asyncio and zeromcp do without TLS if it cannot be imported, which saves each session 4 MB.
    sys.modules.setdefault("ssl", None)  # type: ignore[arg-type]
    from agent_board.cli.mcp.protocol import Connection

    tools = [*board_tools.TOOLS]
    if lifecycle_is_on(paths.settings):
        tools += lifecycle_tools.TOOLS
    package = distribution("agent-board")
    calls = _Calls(paths, agent, lang, tools, package)
    die_on_ctrl_c()  # The input is read in a thread, which KeyboardInterrupt would wait for.
    Connection("agent-board", package.version, [t.describe() for t in tools], calls.run).serve()


class _Calls:
    def __init__(
        self,
        paths: Paths,
        agent: str | None,
        lang: str | None,
        tools: list[Tool],
        package: Distribution,
    ) -> None:
        self._paths, self._agent, self._lang = paths, agent, lang
        self._tools = {tool.name: tool for tool in tools}
        self._package = package
        self._installed = package.read_text("RECORD")  # It has a hash of every file.
        self._caller: Caller | None = None
        self._lock = threading.Lock()

    def run(self, name: str, arguments: Json, meta: Json) -> Json:
        if name not in self._tools:
            return refusal(f"Unknown tool: {name}")
        # Tools load their modules late, and one release's modules do not fit another's.
        if self._package.read_text("RECORD") != self._installed:
            return refusal(_UPGRADED)
        call = Call(self._paths, self._lang, lambda: self._session(meta))
        try:
            return self._tools[name].run(call, arguments)
        except Exception as error:  # zeromcp would send the traceback to the agent.
            traceback.print_exc()
            return refusal(f"{name} failed with an unexpected {type(error).__name__}")

    def _session(self, meta: Json) -> "Session":
        from agent_board.hooks.caller import Caller

        with self._lock:
            self._caller = self._caller or Caller(self._paths, self._agent)
        return self._caller.session(meta)
