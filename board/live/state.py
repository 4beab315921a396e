"""What the live views show: this machine's listing, with those of other machines. Pure."""

from typing import Any

from typing_extensions import TypedDict

from agent_board.board.model.board import SHELVES
from agent_board.board.view_types import ListedCard, ListedRow, ReplyStatus, ShownAccount


class LiveCard(ListedCard):
    reply: ReplyStatus


class LiveState(TypedDict):
    """Plain data, fit for JSON. Nobody may change it: every view holds the same one."""

    needs: list[LiveCard]
    shelves: dict[str, list[ListedRow]]
    notices: list[str]
    accounts: list[ShownAccount]
    error: str  # why this machine's board, or just its progress file, cannot be read


def empty_state(error: str = "") -> LiveState:
    return {
        "needs": [],
        "shelves": {name: [] for name in SHELVES},
        "notices": [],
        "accounts": [],
        "error": error,
    }


def merged(state: LiveState, other: LiveState) -> LiveState:
    def newest_first(listed: list[Any], time_key: str) -> list[Any]:
        return sorted(
            listed,
            key=lambda each: (
                bool(each.get("isDue")),
                bool(each.get("question")),
                each[time_key] or "",
            ),
            reverse=True,
        )

    return {
        "needs": newest_first(state["needs"] + other["needs"], "askedAt"),
        "shelves": {
            name: newest_first(rows + other["shelves"][name], "updatedAt")
            for name, rows in state["shelves"].items()
        },
        "notices": state["notices"] + other["notices"],
        "accounts": state["accounts"] + other["accounts"],
        "error": state["error"],
    }
