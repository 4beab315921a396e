"""Rows and cards for lifecycle items. An item and the session that drives it are one row."""

from __future__ import annotations

from agent_board.board.core.sessions import is_sent_back
from agent_board.board.model.rows import Card, Row, stuck_card
from agent_board.board.model.session_rows import FRESH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Item
    from agent_board.board.language import Words
    from agent_board.board.snapshot import Group


def with_items(
    rows: list[Row], items: list[Item], group: Group, words: Words, now: float
) -> list[Row]:
    """`rows` are the sessions'. The newest open item of each session takes over its current row."""
    drivers = {(row.agent, row.session["id"]): row for row in rows if row.session}
    own_rows = []
    # An Epic works while a run holds its Story.
    known = [item for item in items if group.runs.get(item["key"]) is not None]
    runs = {(item["database"], item["run"]): False for item in known}
    runs |= {(item["database"], item["run"]): True for item in known if group.runs[item["key"]]}
    for item in sorted(items, key=lambda item: (item["state"] == "closed", -item["updated"])):
        driver = drivers.get((item["agent"], item["session"]))
        run_lives = runs.get((item["database"], item["run"]))
        if driver and not driver.item and _still_drives(driver, item):
            row = driver
            row.title, row.steps = item["title"], item["steps"]
            row.at = max(row.at or 0, item["updated"])
        else:
            row = Row(item["key"], item["agent"], "", item["title"], item["steps"])
            row.project, row.branch = group.repositories.get(item["workspace"], ("", ""))
            row.at, row.session = item["updated"], driver.session if driver else None
            if driver and driver.item:  # an Epic works while its Story does
                running = driver.shelf == "working" and driver.item["run"] == item["run"]
            else:
                running = not item["session"] and run_lives is None and now - row.at <= FRESH
            if item["state"] == "active" and running:
                row.shelf = "working"
            own_rows.append(row)
        if group.runs.get(item["key"]) or (run_lives and item["state"] == "active"):
            row.shelf = "working"
        row.item = item
        _place(row, item, words)
    return rows + own_rows


def _still_drives(row: Row, item: Item) -> bool:
    """Once an item is closed, the session's next prompt is about something else."""
    return item["state"] != "closed" or not row.session or row.session["promptAt"] < item["updated"]


def _place(row: Row, item: Item, words: Words) -> None:
    state, at = item["state"], item["updated"]
    row.finished_at = at if state == "closed" and not item["unfinished"] else None
    if state == "closed" and row.shelf != "working":
        row.shelf = "stopped" if item["unfinished"] else "done"
    elif state != "closed" and row.shelf == "done":
        row.shelf = "stopped" if row.session and row.session["endedAt"] else "waiting"
    identity = f"{item['key']} {item['digest']} {at}"
    # A request that is back after a withdrawal is a new one.
    identity += "".join(f" {each['name']}" for each in item["returns"])
    if state == "failed" and not item["returns"]:
        row.cards.append(stuck_card(row, "failure", identity, item["note"], at))
    elif state in ("gate", "input"):
        # The agent's closing words repeat this request.
        row.cards = [card for card in row.cards if card.source != "closing"]
        if not (item["answered"] or is_sent_back(item)):
            card = Card(row, state, identity, item["note"], at)
            if state == "gate":
                card.text, card.note = words.say("gate", id=item["id"]), item["note"]
                card.options = [words["approve"], words["refine"]]
            row.cards.append(card)
