"""Editing a person's TOML so that their comments and layout survive.

tomlkit parses, renders and edits values in place. Whole tables are spliced as text instead,
because tomlkit counts the comments and blank lines after a table as part of it.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from agent_board.board.core.errors import BoardError

Keys = tuple[str, ...]

_HEADER = re.compile(r"^[ \t]*\[.*\][ \t]*(?:#.*)?\r?$", re.MULTILINE)
_STATEMENT = re.compile(r"^[ \t]*[^#\s][^\r\n]*", re.MULTILINE)


class TomlText:
    """`memo` remembers the tables that we filled, so that deleting restores them."""

    def __init__(self, text: str, name: str, memo: dict[str, str] | None = None) -> None:
        self._name = name
        self._memo = {} if memo is None else memo
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._body = text.removeprefix("\ufeff")
        self._newline = "\r\n" if "\r\n" in text else "\n"
        try:
            self.data: dict[str, Any] = tomlkit.parse(self._body).unwrap()
        except TOMLKitError as error:
            raise BoardError(f"{name} is not valid TOML: {error}") from None

    @property
    def text(self) -> str:
        return self._mark + self._body

    def get(self, keys: Keys) -> dict[str, Any]:
        """The table at `keys`, empty if missing. Any other kind of value is refused."""
        table = self.data
        for depth, key in enumerate(keys, 1):
            table = table.get(key, {})
            if not isinstance(table, dict):
                raise BoardError(f"{self._name}: {'.'.join(keys[:depth])} must be a table")
        return table

    def update(self, keys: Keys, values: dict[str, Any]) -> None:
        """Set values in a table. A new table goes at the end of the file."""
        if all(self.get(keys).get(key) == value for key, value in values.items()):
            return
        is_new = bool(keys) and keys[-1] not in self.get(keys[:-1])
        if keys and not is_new and not self.get(keys):
            self._memo[_topic("empty", keys)] = ""
        if inline := self._inline_table(keys):
            self._memo.setdefault(*inline)
        spliced = self._appended(keys, values) if is_new else None
        self._edit(keys, spliced, lambda root: _reach(root, keys).update(values))

    def delete(self, keys: Keys) -> None:
        """Delete a table and those under it."""
        if keys[-1] not in self.get(keys[:-1]):
            return
        if self._memo.pop(_topic("empty", keys), None) is None:
            self._cut(keys)
        else:
            self._edit(keys, None, lambda root: _reach(root, keys).clear())
        self._restore_inline_table(keys)

    def rename(self, keys: Keys, name: str) -> None:
        def move(root: Any) -> None:
            parent = _reach(root, keys[:-1])
            parent[name] = parent.pop(keys[-1])

        body = self._body
        for found, start, end, _ in reversed(list(self._sections(keys))):
            header = _header((*keys[:-1], name, *found[len(keys) :]))
            opening, closing = body.index("[", start), body.rindex("]", start, end)
            body = body[:opening] + header + body[closing + 1 :]
        self._edit(keys, body, move)

    def _cut(self, keys: Keys) -> None:
        body = self._body
        for _, start, _, end in reversed(list(self._sections(keys))):
            before, after = body[:start], body[end:]
            for _ in range(2):
                if start:
                    before = before.removesuffix("\n").removesuffix("\r")
                else:
                    after = after.removeprefix("\r").removeprefix("\n")
            body = before + after
        self._edit(keys, body, lambda root: _reach(root, keys[:-1]).pop(keys[-1]))

    def _inline_table(self, keys: Keys) -> tuple[str, str] | None:
        """The outermost inline table on the way to `keys`: its name in the memo, and its text."""
        document = tomlkit.parse(self._body)
        place = _inline_place(document, keys)
        return (_topic("inline", place), _reach(document, place).as_string()) if place else None

    def _restore_inline_table(self, keys: Keys) -> None:
        """Once it means what it did before we filled it, spell it as it was."""
        if not (inline := self._inline_table(keys)):
            return
        topic, text = inline
        original = self._memo.get(topic, "{}")
        if _meaning(_parsed(f"x = {original}")) != _meaning(_parsed(f"x = {text}")):
            return
        for found in re.finditer(re.escape(text), self._body):
            # The same text can stand elsewhere, so see whether this table is the one that changed.
            body = self._body[: found.start()] + original + self._body[found.end() :]
            if self._is_as_meant(body):
                restored = TomlText(body, self._name)
                if restored._inline_table(keys) == (topic, original):
                    self._body, self.data = body, restored.data
                    self._memo.pop(topic, None)
                    return

    def _appended(self, keys: Keys, values: dict[str, Any]) -> str:
        table = self._newline.join([_header(keys), *tomlkit.dumps(values).split("\n")[:-1]])
        if not self._body:
            return table + self._newline
        kept = self._body.removesuffix("\n").removesuffix("\r")
        return kept + self._newline * 2 + table + self._body[len(kept) :]

    def _sections(self, keys: Keys) -> Iterator[tuple[Keys, int, int, int]]:
        """Each table at or under `keys`: its keys, its start, its header's end and its end."""
        headers = [
            (found, line) for line in _HEADER.finditer(self._body) if (found := _keys(line[0]))
        ]
        limits = [line.start() for _, line in headers[1:]] + [len(self._body)]
        for (found, line), limit in zip(headers, limits, strict=False):
            # A line inside a multi-line string or list can look like a header.
            if found[: len(keys)] == keys and _parsed(self._body[: line.start()]) is not None:
                *_, last = _STATEMENT.finditer(self._body, line.start(), limit)
                yield found, line.start(), line.end(), last.end()

    def _edit(self, keys: Keys, spliced: str | None, change: Callable[[Any], object]) -> None:
        """Make `change`: by the splice if that parses to it, else (inline tables) by tomlkit."""
        change(self.data)
        if spliced is None or not self._is_as_meant(spliced):
            document = tomlkit.parse(self._body)
            change(document)
            spliced = document.as_string()
            if not self._is_as_meant(spliced):
                spliced = self._with_inline_table_anew(keys)
            if not self._is_as_meant(spliced):
                raise BoardError(f"{self._name} cannot be edited without changing your settings")
        self._body = spliced

    def _with_inline_table_anew(self, keys: Keys) -> str:
        """tomlkit cannot put a table under the dotted key in `{ a.b = 1 }`, so this nests them."""
        document = tomlkit.parse(self._body)
        if place := _inline_place(document, keys):
            table = tomlkit.inline_table()
            table.update(_reach(self.data, place))
            _reach(document, place[:-1])[place[-1]] = table
        return document.as_string()

    def _is_as_meant(self, body: str) -> bool:
        return _meaning(_parsed(body)) == _meaning(self.data)


def _inline_place(item: Any, keys: Keys) -> Keys:
    for depth, key in enumerate(keys, 1):
        if isinstance(item := item.get(key, {}), InlineTable):
            return keys[:depth]
    return ()


def _topic(kind: str, keys: Keys) -> str:
    return f"{kind} {json.dumps(keys)}"


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomlkit.parse(text).unwrap()
    except TOMLKitError:
        return None


def _reach(table: Any, keys: Keys) -> Any:
    for key in keys:
        if key not in table:
            table[key] = {}
        table = table[key]
    return table


def _header(keys: Keys) -> str:
    return f"[{'.'.join(tomlkit.key(key).as_string() for key in keys)}]"


def _keys(line: str) -> Keys:
    """The keys in a table's header; none if the line only looks like one."""
    table: Any = _parsed(line.strip())
    keys: Keys = ()
    while isinstance(table, dict) and table:
        [(key, table)] = table.items()
        keys += (key,)
    return keys


def _meaning(value: Any) -> str:
    """A comparable form without empty tables, which come and go with their last child."""

    def pruned(item: Any) -> Any:
        if not isinstance(item, dict):
            return item
        return {key: kept for key, child in item.items() if (kept := pruned(child)) != {}}

    return json.dumps(pruned(value), sort_keys=True, default=repr)
