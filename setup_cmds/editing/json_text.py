"""Editing a person's JSON by splicing: every byte that is not ours stays as they saved it."""

import json
import re
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

from agent_board.board.core.errors import BoardError

Pointer = tuple[str | int, ...]
Container = TypeVar("Container", dict[str, Any], list[Any])

_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_DECODER = json.JSONDecoder()
_BLANK = "blank file"


@dataclass(frozen=True)
class _Member:
    """Where an item of a list, or a key and its value, lies in the text."""

    key: str | int
    lead: str
    start: int
    colon: str
    value: int
    end: int


class JsonText:
    """`memo` remembers what was empty before we filled it, so that deleting restores that."""

    def __init__(self, text: str, name: str, memo: dict[str, str]) -> None:
        self.text = text
        self._name = name
        self._memo = memo
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self.data = self._parse(text)

    def get(self, pointer: Pointer, kind: type[Container]) -> Container:
        """The object or list at `pointer`, empty if missing. Any other kind is refused."""
        value: Any = self.data
        for depth, key in enumerate(pointer):
            self._expect(pointer[:depth], value, dict if isinstance(key, str) else list)
            if isinstance(key, str) and key not in value:
                return kind()
            value = value[key]
        self._expect(pointer, value, kind)
        found: Container = value
        return found

    def put(self, pointer: Pointer, value: object) -> None:
        """Set a key, with any missing parents, or replace an item."""
        parent, key = pointer[:-1], pointer[-1]
        if isinstance(key, str) and key not in self.get(parent, dict):
            self._add(parent, {key: value})
        elif self._at(pointer) != value:
            member = self._member(pointer)
            if self._at(pointer) == {}:
                self._memo[_filled(pointer)] = self.text[member.value : member.end]
            self._at(parent)[key] = value
            self._splice(member.value, member.end, self._render(value, member.lead))

    def append(self, pointer: Pointer, value: object) -> None:
        self.get(pointer, list)
        self._add(pointer, [value])

    def delete(self, pointer: Pointer) -> None:
        """Delete a key or an item, and each parent that existed only to hold it."""
        parent = pointer[:-1]
        if empty := self._memo.pop(_filled(pointer), ""):
            member = self._member(pointer)
            self._at(parent)[pointer[-1]] = {}
            return self._splice(member.value, member.end, empty)
        members = self._members(parent)
        if len(members) == 1 and parent and json.dumps(parent) not in self._memo:
            return self.delete(parent)
        index = members.index(self._member(pointer))
        del self._at(parent)[pointer[-1]]
        if index:
            return self._splice(members[index - 1].end, members[index].end, "")
        if len(members) > 1:
            return self._splice(members[0].start, members[1].start, "")
        inside = self._memo.pop(json.dumps(parent), "")
        if not parent and _BLANK in self._memo:
            return self._splice(0, len(self.text), self._memo.pop(_BLANK))
        return self._splice(self._start(parent) + 1, self._skip(members[0].end), inside)

    def _add(self, pointer: Pointer, addition: dict[str, Any] | list[Any]) -> None:
        """Add the one member of `addition` to the container at `pointer`."""
        if self._skip(0) == len(self.text):
            self._memo[_BLANK] = self.text
            self.text += "{}" + self._newline
        key = pointer[-1] if pointer else None
        if isinstance(key, str) and key not in self.get(pointer[:-1], dict):
            return self._add(pointer[:-1], {key: addition})
        members = self._members(pointer)
        if members:
            start = end = members[-1].end
            lead, tail = members[-1].lead, ""
            if len(members) == 1 and "\n" not in lead:
                lead = self._style()[1].rpartition(":")[2]
        else:
            start = self._start(pointer) + 1
            end = self._skip(start)
            self._memo[json.dumps(pointer)] = self.text[start:end]
            lead, tail = self._padding(pointer)
        if isinstance(addition, list):
            self._at(pointer).extend(addition)
            rendered = self._render(addition[0], lead)
        else:
            self._at(pointer).update(addition)
            [(name, value)] = addition.items()
            rendered = self._render(name, "") + self._style()[1] + self._render(value, lead)
        return self._splice(start, end, ("," if members else "") + lead + rendered + tail)

    def _padding(self, pointer: Pointer) -> tuple[str, str]:
        """The space before and after the first member of an empty container."""
        outer = self._member(pointer).lead if pointer else "\n"
        if "\n" not in outer:
            return "", ""
        margin = self._newline + outer.rpartition("\n")[2]
        return margin + self._style()[0], margin

    def _style(self) -> tuple[str, str]:
        """The file's unit of indentation and its colon, as its first member has them."""
        for first in self._members(())[:1]:
            unit = first.lead.rpartition("\n")[2] if "\n" in first.lead else "  "
            return unit, ": " if "\n" in first.colon else first.colon
        return "  ", ": "

    def _render(self, value: object, lead: str) -> str:
        unit, colon = self._style()
        if "\n" not in lead:
            comma = "," + colon.rpartition(":")[2]
            return json.dumps(value, ensure_ascii=False, separators=(comma, colon))
        text = json.dumps(value, ensure_ascii=False, indent=unit, separators=(",", colon))
        return text.replace("\n", self._newline + lead.rpartition("\n")[2])

    def _splice(self, start: int, end: int, new: str) -> None:
        text = self.text[:start] + new + self.text[end:]
        if self._parse(text) != self.data:
            raise BoardError(f"{self._name} cannot be edited without changing your settings")
        self.text = text

    def _parse(self, text: str) -> dict[str, Any]:
        text = text.removeprefix("\ufeff")
        try:
            data = json.loads(text, parse_constant=_refuse) if text.strip(" \t\r\n") else {}
        except (ValueError, RecursionError) as error:
            raise BoardError(f"{self._name} is not valid JSON: {error}") from None
        self._expect((), data, dict)
        return dict(data)

    def _expect(self, pointer: Pointer, value: object, kind: type) -> None:
        if not isinstance(value, kind):
            place = ".".join(map(str, pointer)) or "the top level"
            start = self._start(pointer)
            wanted = "an object" if kind is dict else "a list"
            raise BoardError(f"{self._name}: {place} must be {wanted} (line {self._line(start)})")

    def _line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def _at(self, pointer: Pointer) -> Any:
        value: Any = self.data
        for key in pointer:
            value = value[key]
        return value

    def _start(self, pointer: Pointer) -> int:
        return self._member(pointer).value if pointer else self._skip(0)

    def _member(self, pointer: Pointer) -> _Member:
        first, *again = (each for each in self._members(pointer[:-1]) if each.key == pointer[-1])
        if again:
            line = self._line(again[0].start)
            raise BoardError(f"{self._name}: {first.key} appears twice (line {line})")
        return first

    def _members(self, pointer: Pointer) -> list[_Member]:
        text, members = self.text, list[_Member]()
        mark = self._start(pointer)
        in_object = text[mark] == "{"
        while text[mark] not in "]}" and text[start := self._skip(mark + 1)] not in "]}":
            key, key_end = _DECODER.raw_decode(text, start) if in_object else (len(members), start)
            value = self._skip(self._skip(key_end) + 1) if in_object else start
            end = _DECODER.raw_decode(text, value)[1]
            lead, colon = text[mark + 1 : start], text[key_end:value]
            members.append(_Member(key, lead, start, colon, value, end))
            mark = self._skip(end)
        return members

    def _skip(self, position: int) -> int:
        space = _SPACE.match(self.text, position)
        return space.end() if space else position


def _filled(pointer: Pointer) -> str:
    return f"filled {json.dumps(pointer)}"


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")
