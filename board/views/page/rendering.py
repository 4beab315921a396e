"""Markdown as a tree of plain data, from which the page builds elements. Pure.

A node is a string, or `[tag, attributes, *children]`. A link's text is always its own target, so
that no label can disguise one.
"""

import re
from functools import lru_cache
from typing import Any

from markdown_it.token import Token

from agent_board.board.views.prose import blocks_of

Node = str | list[Any]

_LONGEST = 200_000  # characters; parsing more would hold the server up for seconds
_ADDRESS = re.compile(r"""(https?://[!#-'*-;=?-Z^_a-z~]*[\w/=#&-])""", re.ASCII)
_FOLLOWED = re.compile(r"https?://|mailto:", re.IGNORECASE)


@lru_cache(maxsize=64)  # An open session is asked for again and again.
def tree_of(source: str) -> list[Node]:
    if len(source) > _LONGEST:
        return [["pre", {}, source]]
    return [node for block in blocks_of(source) for node in _nodes(block)]


def _nodes(tokens: list[Token]) -> list[Node]:
    opened: list[tuple[Token, list[Node]]] = []
    nodes: list[Node] = []
    target = ""
    for token in tokens:
        if token.nesting > 0:
            opened.append((token, nodes))
            nodes = []
        elif token.nesting < 0:
            (opener, siblings), children = opened.pop(), nodes
            target = str(opener.attrs.get("href", ""))
            siblings += _branch(opener, children)
            nodes = siblings
        elif token.meta.get("target"):
            before, _, after = token.content.partition(target or token.content)
            nodes.append(["small", {}, before, _link(target) or token.content, after])
        else:
            nodes += _leaf(token)
    return nodes


def _branch(token: Token, children: list[Node]) -> list[Node]:
    if token.markup == "autolink":
        return [_link(str(token.attrs["href"]))]
    if token.hidden or token.tag == "a":  # a paragraph of a tight list, or a link's label
        return children
    attributes = {}
    if token.tag == "li" and token.info:
        attributes["value"] = token.info
    if style := token.attrs.get("style"):
        attributes["data-align"] = str(style).removeprefix("text-align:")
    return [[token.tag, attributes, *children]]


def _leaf(token: Token) -> list[Node]:
    if token.type == "inline":
        return _nodes(token.children or [])
    if token.type == "text":
        pieces = enumerate(_ADDRESS.split(token.content))
        return [_link(piece) if index % 2 else piece for index, piece in pieces if piece]
    if token.type == "code_inline":
        return [["code", {}, token.content]]
    if token.tag == "code":
        language = [["small", {}, token.info]] if token.info.strip() else []
        return [["pre", {}, *language, token.content.removesuffix("\n")]]
    return [[token.tag, {}]]  # a line break or a rule


def _link(target: str) -> Node:
    return ["a", {"href": target}, target] if _FOLLOWED.match(target) else target
