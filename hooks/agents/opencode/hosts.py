"""OpenCode's live processes, and which sessions each can be shown to run."""

import glob
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from agent_board.board.core.parsing import parse_json
from agent_board.board.core.shapes import Running
from agent_board.board.core.times import parse_time
from agent_board.board.replies.terminals import Terminals
from agent_board.board.system.files import read_bytes
from agent_board.board.system.processes import environment_of, own_processes
from agent_board.hooks.agents.opencode import database
from agent_board.hooks.agents.opencode.events import SERVERS
from agent_board.hooks.recording.event import Payload

_PROGRAMS = ("opencode", "opencode2", "opencode.exe", ".opencode")
_EARLY = 1  # Linux may put a process's start this many seconds early.
_STARTING_SECONDS = 30
_LOG_LINE = re.compile(
    r"timestamp=(\S+) level=\w+ run=(\w+) "
    r'message=(?:"creating instance" directory=(.+)|loop session\.id=(\w+))'
)


@dataclass(frozen=True)
class Tie:
    session: Payload  # its row in the database
    address: str
    hosts: list[Running]  # One of them runs it.


@dataclass(frozen=True)
class _Run:
    """What one process of version 1 has logged, under an id of its own making."""

    at: float
    folder: str
    sessions: set[str]


def ties(config_folder: str) -> Iterator[Tie]:
    for path, processes in _by_database(config_folder).items():
        find = _ties_2 if database.is_version_2(path) else _ties_1
        for session, hosts in find(path, processes):
            yield Tie(session, f"{path}#{session['id']}", hosts)


def lacking_plugin(config_folder: str, installed_at: float) -> Iterator[Running]:
    """Version 2 loads a new plugin at once, so it can lack only sessions from before that."""
    for path, processes in _by_database(config_folder).items():
        if database.is_version_2(path):
            processes = _rival_servers(path, processes)
        yield from (each for each in processes if each["at"] + _EARLY < installed_at)


def service_terminals(address: str) -> Terminals:
    """Version 2 titles a terminal after the session in its front tab (2.2.5)."""
    path, _, session = address.rpartition("#")
    clients = [
        each
        for each in filter(_has_sessions, own_processes())
        if not _is_server(each) and database.path_in(_variables(each)) == path
    ]
    names = {row["id"]: row["title"] or "" for row in database.sessions(path, since=0)}
    name, in_tabs = names.pop(session, ""), set[str]().union(*map(_tabs, clients))
    # With its tabs turned off, a terminal may show any session.
    rivals = [title for key, title in names.items() if key in in_tabs or session not in in_tabs]
    return Terminals([each["pid"] for each in clients], r"OC \| (.+)", name, rivals)


def _rival_servers(path: str, processes: list[Running]) -> list[Running]:
    """Each with the folder of the session in doubt, since a server's own says nothing."""
    rivals: dict[int, Running] = {}
    for row, hosts in _ties_2(path, processes):
        for host in hosts if len(hosts) > 1 else ():
            rivals[host["pid"]] = {**host, "cwd": row["directory"]}
    return list(rivals.values())


def _by_database(config_folder: str) -> dict[str, list[Running]]:
    found: dict[str, list[Running]] = {}
    for process in filter(_has_sessions, own_processes()):
        variables = _variables(process)
        config = variables.get("OPENCODE_CONFIG_DIR") or database.folder(variables, "CONFIG")
        if os.path.realpath(os.path.join(process["cwd"], config)) == os.path.realpath(
            config_folder
        ):
            found.setdefault(database.path_in(variables), []).append(process)
    return found


def _variables(process: Running) -> Mapping[str, str]:
    return environment_of(process["pid"]) or os.environ


def _has_sessions(process: Running) -> bool:
    """Not `opencode upgrade`, say, nor the client of a server that it names."""
    program, first, *_ = words = [*process["words"], "-"]
    if os.path.basename(program) not in _PROGRAMS or "--attach" in words:
        return False
    is_folder = "/" in first or first in (".", "..", os.path.basename(process["cwd"]))
    return is_folder or first.startswith("-") or first in ("run", *SERVERS)


def _is_server(process: Running) -> bool:
    return not set(process["words"][1:2]).isdisjoint(SERVERS)


def _ties_1(path: str, processes: list[Running]) -> Iterator[tuple[Payload, list[Running]]]:
    """The log names no pid. A run is a process's if no other began in its folder just after it."""
    log = f"{database.folder(_variables(processes[0]), 'DATA')}/log/opencode.log"
    runs, owners = _runs(log), dict[str, list[Running]]()
    for process in processes:
        fitting = [
            run
            for run in runs
            if run.folder == process["cwd"]
            and -_EARLY <= run.at - process["at"] < _STARTING_SECONDS
        ]
        # A server logs nothing of a folder until a client asks for it.
        if len(fitting) == 1 and not _is_server(process):
            for session in fitting[0].sessions:
                owners.setdefault(session, []).append(process)
    for row in database.sessions(path, since=min(each["at"] for each in processes) - _EARLY):
        if row["id"] in owners:
            yield row, owners[row["id"]]


def _runs(log: str) -> list[_Run]:
    runs: dict[str, _Run] = {}
    with suppress(OSError), open(log, encoding="utf-8", errors="replace") as lines:
        for found in filter(None, map(_LOG_LINE.match, lines)):
            time, run, folder, session = found.groups()
            if folder and run not in runs:
                with suppress(ValueError):
                    folder = parse_json(folder.encode()) if folder.startswith('"') else folder
                runs[run] = _Run(parse_time(time) or 0, folder, set())
            elif session and run in runs:
                runs[run].sessions.add(session)
    return list(runs.values())


def _ties_2(path: str, processes: list[Running]) -> Iterator[tuple[Payload, list[Running]]]:
    """A session is open if it is in a turn or in a terminal's tab, and its server has run it."""
    servers = list(filter(_is_server, processes))
    private = {each["parent"]: each for each in servers if "--stdio" in each["words"]}
    shared = [each for each in servers if "--stdio" not in each["words"]]
    clients = [each for each in processes if not _is_server(each)]
    tabs = [(client, _tabs(client)) for client in clients]
    for row in database.sessions(path, since=min(each["at"] for each in processes) - _EARLY):
        users = [client for client, shown in tabs if row["id"] in shown]
        if not users and not row.get("time_suspended"):
            continue
        users = users or [each for each in clients if each["cwd"] == row["directory"]]
        hosts = [private[each["pid"]] for each in users if each["pid"] in private]
        if len(hosts) < len(users) or not users:
            hosts += shared
        if hosts := [each for each in hosts if each["at"] - _EARLY < row["time_updated"] / 1000]:
            yield row, hosts


def _tabs(client: Running) -> set[str]:
    """Terminals in one folder share their tabs."""
    state, shown = glob.escape(database.folder(_variables(client), "STATE")), set()
    for path in [] if "run" in client["words"][1:2] else glob.glob(f"{state}/*/tui/tabs.json"):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            stored = parse_json(read_bytes(path))
            for group in (stored["global"], stored["cwd"].get(client["cwd"], {})):
                shown |= {tab["sessionID"] for tab in group.get("tabs", ())}
    return shown
