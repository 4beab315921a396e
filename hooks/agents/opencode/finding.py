"""OpenCode's open sessions: those that only one live process can be running."""

from collections.abc import Iterator

from agent_board.hooks.agents.opencode.events import describe_host, name_session
from agent_board.hooks.agents.opencode.hosts import ties
from agent_board.hooks.recording.event import Event


def open_sessions(config_folder: str) -> Iterator[Event]:
    for tie in ties(config_folder):
        if len(tie.hosts) == 1:
            row, host = tie.session, tie.hosts[0]
            event: Event = {"kind": "start", "session": row["id"], "cwd": row["directory"]}
            describe_host(event, host["words"][1:], host["pid"])
            name_session(event, row.get("title"))
            yield {**event, "transcript": tie.address}
