"""The one place that runs `callee`: its catalog checks, and one run of the Router."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import MINUTE
from agent_board.board.system import programs
from agent_board.board.system.programs import release_of
from agent_board.lifecycle.callee.catalog import PROJECT_CATALOG, installed_prefix
from agent_board.lifecycle.callee.pack import Agent, Provider, pack_files, root_agent
from agent_board.lifecycle.rules.positions import RefusalError

OLDEST = (0, 19, 0)  # the first with a Router
OLDEST_WITHOUT_TERMINAL = (0, 20, 0)
# Linux allows one argument 128 KiB, with its closing NUL. Callee takes a message no other way.
ENVELOPE_LIMIT = 128 * 1024 - 1
_REFRESH = "Refresh it with `agent-board setup callee` in this folder, then run this again."
# The agents that it starts are part of an item, not rows of their own. Some releases of
# Claude Code refuse to start where CLAUDECODE is set.
_OFF_THE_BOARD = {"AGENT_BOARD_DISABLE": "1", "CLAUDECODE": ""}
_M = TypeVar("_M", bound=BaseModel)


class CalleeError(BoardError):
    pass


class _Node(BaseModel):
    id: str = Field(alias="resourceId")
    kind: str
    route: str = ""
    default: bool = False
    children: list["_Node"] | None = None


class _Catalog(BaseModel):
    agents: list[_Node]


class _View(BaseModel):
    tree: _Node = Field(alias="resolvedTree")


class Callee:
    def __init__(
        self, folder: str, provider: Provider, permissions: str | None, terminal: bool
    ) -> None:
        self.folder = folder
        self.provider = provider
        self.permissions = permissions
        self.terminal = terminal
        self._catalog = Path(folder, PROJECT_CATALOG)
        self._prefix = installed_prefix(self._catalog)
        self._root = root_agent(self._prefix)

    def check_prerequisites(self) -> None:
        self._check_version()
        roots = [self._root, *self._root.branches.values()]
        listed = {agent.id for agent in self._read(_Catalog, "agent", "list").agents}
        if missing := [root.id for root in roots if root.id not in listed]:
            raise RefusalError(f"Callee's catalog lacks {', '.join(missing)}.", _REFRESH)
        for root in roots:
            if not _same_tree(root, self._read(_View, "agent", "view", root.id).tree):
                raise RefusalError(
                    f"Callee's catalog is stale: {root.id} is not the Router that is expected.",
                    _REFRESH,
                )
        self._check_digest()

    def route(self, envelope: str, tick: Callable[[], None], *, denying: bool = False) -> str:
        """The final artifact of the branch that the envelope selects.

        `tick` is called after each minute of waiting. `denying` turns a mode of "allow" to "deny".
        """
        size = len(envelope.encode())
        if size > ENVELOPE_LIMIT:
            raise CalleeError(
                f"the envelope has {size:,} bytes, and Callee can be given {ENVELOPE_LIMIT:,}; "
                "shorten the item, or run it in an agent"
            )
        self._check_digest()  # an earlier phase could have edited the prompts
        flags = [] if self.terminal else ["--interactive=false"]
        if self.permissions:
            flags.append(f"--permissions={'deny' if denying else self.permissions}")
        # Callee limits each provider turn itself, and asks for permissions on /dev/tty.
        return self._run("agent", "run", self._root.id, "--message", envelope, *flags, tick=tick)

    def _check_version(self) -> None:
        if not (self.terminal or self.permissions):
            raise RefusalError(
                "Callee has no terminal to ask for permissions on, and no mode was chosen.",
                "The person runs this at a terminal, or sets callee_permissions in config.toml.",
            )
        needed = OLDEST_WITHOUT_TERMINAL if self.permissions else OLDEST
        upgrade = f"Install Callee {'.'.join(map(str, needed))} or newer, on PATH."
        try:
            version = self._run("--version").strip()
        except CalleeError as error:
            raise RefusalError(f"{error}.", upgrade) from None
        if release_of(version) < needed:
            lacks = "Router support" if release_of(version) < OLDEST else "permission modes"
            raise RefusalError(f"{version} lacks {lacks}.", upgrade)

    def _check_digest(self) -> None:
        """A resolved tree shows no prompt, so the files are compared too."""
        for name, content in pack_files(self._prefix, self.provider).items():
            path = self._catalog / name
            if not path.is_file() or path.read_bytes() != content:
                raise RefusalError(f"The pack's digest differs, at {path}.", _REFRESH)

    def _read(self, shape: type[_M], *arguments: str) -> _M:
        try:
            return shape.model_validate_json(self._run(*arguments, "--json"))
        except ValidationError:
            problem = f"`callee {' '.join(arguments)}` gave an unexpected answer"
        except CalleeError as error:
            problem = str(error)
        raise RefusalError(
            f"Callee's catalog cannot be read: {problem}.",
            f"Mend any resource that it names. {_REFRESH}",
        )

    def _run(self, *arguments: str, tick: Callable[[], None] | None = None) -> str:
        """With `tick`, it may take as long as it likes."""
        try:
            done = programs.run(
                ["callee", *arguments],
                MINUTE,
                tick=tick,
                folder=self.folder,
                env=_OFF_THE_BOARD,
                keep_stdin=self.terminal,
            )
        except programs.TimedOutError:
            raise CalleeError("Callee gave no answer in a minute") from None
        except OSError as error:
            raise CalleeError(f"Callee cannot be run ({error})") from None
        if done.returncode:
            # Its progress log comes first, on the same stream.
            said = f"\n{done.stderr}".rpartition("\nError: ")[2].strip()[-1000:]
            raise CalleeError(f"Callee exited with {done.returncode}: {said}")
        return done.stdout


def _same_tree(expected: Agent, found: _Node) -> bool:
    branches, children = expected.branches, found.children or []
    return (
        (found.id, found.kind) == (expected.id, "Router" if branches else "Role")
        and [(child.route, child.default) for child in children] == [(on, False) for on in branches]
        and all(map(_same_tree, branches.values(), children))
    )
