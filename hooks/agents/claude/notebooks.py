"""Claude Code's NotebookEdit, as a change to the sources of a notebook's cells."""

import json

from agent_board.board.replies.calls import Edit, MismatchError, ToolCall
from agent_board.hooks.agents.shared.edits import asked_hunk


def cell_edit(call: ToolCall) -> Edit:
    """Its other arguments stay in view, since they say more than a diff of the sources can."""
    path, source = call.take("notebook_path", str), call.take("new_source", str)
    wanted, mode = call.arguments.get("cell_id"), call.arguments.get("edit_mode", "replace")

    def apply(text: str) -> str:
        cells = _cells(text)
        ids = [cell.get("id") for cell in cells]
        places = [f"cell-{index}" for index in range(len(cells))]
        names = ids if wanted in ids else places
        if wanted and wanted in names:
            index = names.index(wanted)
        elif mode == "insert" and not wanted:
            index = -1
        else:
            raise MismatchError("edit.noCell")
        kind = {"cell_type": call.arguments["cell_type"]} if "cell_type" in call.arguments else {}
        if mode == "insert":
            cells.insert(index + 1, {"cell_type": "code", **kind, "source": source})
        elif mode == "delete":
            del cells[index]
        else:
            cells[index] |= {**kind, "source": source}
        return json.dumps({"cells": cells})

    return Edit(path, apply, asked_hunk("", source), readable=_sources)


def _cells(text: str) -> list[dict[str, str]]:
    """Each with its source as one string."""
    try:
        return [{**cell, "source": "".join(cell["source"])} for cell in json.loads(text)["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise MismatchError("edit.noCell") from None


def _sources(text: str) -> str:
    return "".join(
        f"[{cell.get('cell_type')}]" + f"\n{cell['source']}".replace("\n", "\n  ") + "\n"
        for cell in _cells(text)
    )
