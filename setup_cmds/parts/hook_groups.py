"""Hooks in the shape that several agents share: `hooks.EVENT[group].hooks[handler]`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent_board.setup_cmds.editing.draft import Draft
from agent_board.setup_cmds.editing.json_text import JsonText, Pointer
from agent_board.setup_cmds.parts.launcher import hook_arguments


@dataclass(frozen=True)
class Hook:
    event: str
    handler: dict[str, Any]
    matcher: str | None = None

    @property
    def is_ours(self) -> bool:
        return bool(hook_arguments(self.handler.get("command")))

    @property
    def role(self) -> tuple[object, ...]:
        """What stays the same when an upgrade changes a handler's options."""
        matcher = None if self.matcher in ("", "*") else self.matcher
        return self.event, matcher, hook_arguments(self.handler.get("command"))

    @property
    def is_malformed(self) -> bool:
        kind, timeout = self.handler.get("type"), self.handler.get("timeout", 1)
        return (
            not isinstance(kind, str)
            or (kind == "command" and not isinstance(self.handler.get("command"), str))
            or type(timeout) not in (int, float)
            or not isinstance(self.matcher, str | None)
        )


Place = tuple[str, int, int]


def read_hooks(document: JsonText) -> dict[Place, Hook]:
    """Every handler, by its event, group number and number in the group."""
    hooks = {}
    for event, groups in document.get(("hooks",), dict).items():
        # Agents pass over keys that are not events, and people keep comments in them.
        for number in range(len(groups) if isinstance(groups, list) else 0):
            group: Pointer = ("hooks", event, number)
            matcher = document.get(group, dict).get("matcher")
            for index in range(len(document.get((*group, "hooks"), list))):
                handler = document.get((*group, "hooks", index), dict)
                hooks[event, number, index] = Hook(event, handler, matcher)
    return hooks


@dataclass(frozen=True)
class HookGroups:
    """Ours are changed in place and added at the end, so that the person's keep their places."""

    path: Path
    hooks: Sequence[Hook]

    def install(self, draft: Draft) -> None:
        self._keep(draft, self.hooks)

    def remove(self, draft: Draft) -> None:
        self._keep(draft, ())

    def _keep(self, draft: Draft, wanted: Sequence[Hook]) -> None:
        missing = list(wanted)
        with draft.json(self.path) as document:
            for (event, number, index), found in reversed(read_hooks(document).items()):
                if not found.is_ours:
                    continue
                handlers: Pointer = ("hooks", event, number, "hooks")
                if hook := next((each for each in missing if each.role == found.role), None):
                    missing.remove(hook)
                    document.put((*handlers, index), hook.handler)
                elif len(document.get(handlers, list)) > 1:
                    document.delete((*handlers, index))
                else:
                    document.delete(handlers[:-1])
            for hook in missing:
                matcher = {"matcher": hook.matcher} if hook.matcher else {}
                document.append(("hooks", hook.event), {**matcher, "hooks": [hook.handler]})
