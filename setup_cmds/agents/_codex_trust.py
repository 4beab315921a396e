"""Codex runs a hook only if config.toml holds its hash, under a key made from its position."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from agent_board.setup_cmds.editing.draft import Draft
from agent_board.setup_cmds.editing.toml_text import TomlText
from agent_board.setup_cmds.parts.hook_groups import Hook, HookGroups, read_hooks

STATE = ("hooks", "state")
# Codex allows these events three seconds at most, and warns about a longer timeout.
BRIEF_EVENTS = ("Interrupt", "SessionEnd")
BRIEF_SECONDS = 3


def trust_hash(hook: Hook) -> str:
    is_brief = hook.event in BRIEF_EVENTS
    handler = {"async": False, "timeout": 1 if is_brief else 600} | {
        key: hook.handler[key]
        for key in ("type", "command", "timeout", "async", "statusMessage")
        if key in hook.handler
    }
    identity = {"event_name": _snake_case(hook.event), "hooks": [handler]}
    if hook.matcher is not None:
        identity["matcher"] = hook.matcher
    text = json.dumps(identity, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


def hooks_by_key(draft: Draft, path: Path) -> dict[str, Hook]:
    with draft.json(path) as document:
        return {
            f"{path}:{_snake_case(event)}:{group}:{index}": hook
            for (event, group, index), hook in read_hooks(document).items()
        }


@dataclass(frozen=True)
class TrustedHooks:
    """Our hooks, with the trust of the person's hooks following them when they move up."""

    groups: HookGroups
    config: Path
    trust: bool

    @property
    def path(self) -> Path:
        return self.groups.path

    def install(self, draft: Draft) -> None:
        self._change(draft, self.groups.install)

    def remove(self, draft: Draft) -> None:
        self._change(draft, self.groups.remove)

    def _change(self, draft: Draft, change: Callable[[Draft], None]) -> None:
        before = hooks_by_key(draft, self.path)
        change(draft)
        after = hooks_by_key(draft, self.path)
        displaced = draft.note(self.config).memo
        with draft.toml(self.config) as config:
            stranded = [key for key in self._trusted_keys(config) if key not in before | after]
            _follow_hooks(config, before, after, stranded, displaced)
            for key, hook in after.items():
                if self.trust and hook.is_ours:
                    stale = _stored_hash(config, key)
                    if stale and stale != trust_hash(hook) and key not in before:
                        displaced[key] = stale
                    config.update((*STATE, key), {"trusted_hash": trust_hash(hook)})
        # Trust is written first: that step can be repeated, while the old positions are known.
        draft.write(self.path, draft.read(self.path))

    def _trusted_keys(self, config: TomlText) -> list[str]:
        """The keys that trust our hooks. After an edit or a kill, a key may have no hook."""
        hashes = {trust_hash(hook) for hook in self.groups.hooks}
        keys = [key for key in config.get(STATE) if key.startswith(f"{self.path}:")]
        return [key for key in keys if _stored_hash(config, key) in hashes]


def is_trusted(config: TomlText, key: str, hook: Hook) -> bool:
    return _stored_hash(config, key) == trust_hash(hook)


def _stored_hash(config: TomlText, key: str) -> str:
    return str(config.get((*STATE, key)).get("trusted_hash", ""))


def _follow_hooks(
    config: TomlText,
    before: dict[str, Hook],
    after: dict[str, Hook],
    stranded: list[str],
    displaced: dict[str, str],
) -> None:
    """Drop the trust of the hooks that went, and move that of those that moved."""
    moves = _moves(before, after)
    # A run that was cut short leaves the person's trust at its new place, and the hooks unmoved.
    theirs = {key: hook for key, hook in after.items() if not hook.is_ours}
    settled = {key for key, hook in theirs.items() if is_trusted(config, key, hook)}
    for key in [*(key for key in before if key not in moves), *stranded]:
        if key in displaced and key not in after:
            config.update((*STATE, key), {"trusted_hash": displaced.pop(key)})
        elif key not in settled:
            config.delete((*STATE, key))
    for old, new in moves.items():
        is_anothers = old in settled and after[old] != before[old]
        if old != new and config.get((*STATE, old)) and new not in settled and not is_anothers:
            config.delete((*STATE, new))
            config.rename((*STATE, old), new)
            settled.discard(old)


def _moves(before: dict[str, Hook], after: dict[str, Hook]) -> dict[str, str]:
    """The new key of each hook that stays. Hooks never change their order."""
    moves, unmatched = {}, dict(after)
    for old, hook in before.items():
        for new, other in unmatched.items():
            is_same = other.role == hook.role if hook.is_ours else other == hook
            if is_same:
                moves[old] = new
                del unmatched[new]
                break
    return moves


def _snake_case(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()
