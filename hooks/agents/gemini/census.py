"""Gemini CLI's live processes."""

import os

from agent_board.board.core.shapes import Running
from agent_board.board.system.files import modified_at
from agent_board.board.system.processes import environment_of, own_processes
from agent_board.hooks.agents.gemini.identity import PROGRAMS
from agent_board.hooks.agents.shared.parent import is_command_of


def unhooked_processes(config_folder: str) -> list[Running]:
    """It loads extensions only as it starts."""
    installed = modified_at(f"{config_folder}/extensions/agent-board/hooks/hooks.json")
    return [each for each in session_processes(config_folder) if each["at"] < installed]


def session_processes(config_folder: str) -> list[Running]:
    """The command only starts a copy of itself, and that copy runs the session."""
    found = [each for each in own_processes() if _is_gemini(each["words"])]
    launchers, wanted = {each["parent"] for each in found}, os.path.realpath(config_folder)
    return [each for each in found if each["pid"] not in launchers and _config_of(each) == wanted]


def _is_gemini(words: list[str]) -> bool:
    """Not `less gemini`, say."""
    is_script = os.path.basename(words[0]).startswith(("node", "bun"))
    return is_command_of(words if is_script else words[:1], *PROGRAMS)


def _config_of(process: Running) -> str:
    variables = environment_of(process["pid"]) or {}
    home = variables.get("GEMINI_CLI_HOME") or variables.get("HOME") or os.path.expanduser("~")
    return os.path.realpath(os.path.join(process["cwd"], home, ".gemini"))
