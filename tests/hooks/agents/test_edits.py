"""Each agent's way of asking for an edit comes out as a diff against the file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.board.core import line_matching
from agent_board.board.core.diffs import patch_between
from agent_board.hooks.agents.copilot.dialogs import permission_for
from agent_board.hooks.agents.shared.edits import diffed
from agent_board.hooks.agents.shared.patches import patch_edits
from agent_board.hooks.recording.recorder import record
from tests.support.drive import Session

TEXTS = st.lists(st.sampled_from(["a\n", "b\n", "\n", "\r\n", "@@ -1 +1 @@\n", "\\\n", "c"])).map(
    "".join
)


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def shown_by_codex(home, person, text, *rows):
    session = Session(home, "codex").prompt()
    session.write_transcript(*rows)
    session.fire("PermissionRequest", tool_name="apply_patch", tool_input={"command": text})
    return person.answer(*person.listed()).split("\n")[1:]


def test_a_patch_adds_deletes_and_moves_and_shows_what_a_move_overwrites(home, person):
    for name in ("gone", "old", "taken"):
        (home.project / name).write_text(f"{name}\n")
    text = patch(
        *("*** Add File: new", "+one", "*** Update File: new", "@@", "-one", "+two"),
        *("*** Delete File: gone", "*** Update File: old", "*** Move to: taken", "@@", "+more"),
    )
    assert shown_by_codex(home, person, text) == [
        *("Create new", "  @@ -0,0 +1 @@", "  +one"),
        *("Change new", "  @@ -1 +1 @@", "  -one", "  +two"),
        *("Delete gone", "  @@ -1 +0,0 @@", "  -gone"),
        *("Move old to taken", "  @@ -1 +1,2 @@", "   old", "  +more"),
        *("Change taken", "  @@ -1 +1,2 @@", "  -taken", "  +old", "  +more"),
    ]


def test_a_patch_with_an_unknown_line_or_folder_is_shown_as_it_was_written(home, person):
    assert "  *** Chmod: 777" in shown_by_codex(
        home, person, patch("*** Delete File: a", "*** Chmod: 777")
    )
    text = patch("*** Delete File: a")
    call = {"call_id": "1", "name": "exec", "input": f"cd ../other && apply_patch '{text}'"}
    assert "  *** Delete File: a" in shown_by_codex(home, person, text, {"payload": call})


@pytest.mark.parametrize(
    ("before", "lines", "after"),
    [
        ("x\na\nx\n", "@@ a|-x|+y", "x\na\ny\n"),
        ("x\nx\n", "@@|-x|+y|*** End of File", "x\ny\n"),
        ("a \r\nb", "@@| a|+new", "a \r\nnew\r\nb\r\n"),
        ("a\nb\n", "@@|+last|@@|-b|+B", "a\nB\nlast\n"),
        ("a\n", "@@|-a|+A|", "A\n"),
    ],
)
def test_a_patch_lands_where_codex_puts_it(before, lines, after):
    (edit,) = patch_edits(patch("*** Update File: a", *lines.split("|")))
    assert edit.apply(before) == after


@pytest.mark.parametrize("steps", [0, 20, 10**6])
@given(old=TEXTS, new=TEXTS)
def test_a_diff_leads_from_one_text_to_the_other_however_little_work_it_may_take(steps, old, new):
    with pytest.MonkeyPatch.context() as patching:
        patching.setattr(line_matching, "_STEPS", steps)
        diff = patch_between(old, new)
    assert (diffed("a", diff).apply(old) if diff else old) == new


def test_geminis_edit_is_checked_against_the_file(home, person):
    (file := home.project / "a.txt").write_text("one\ntwo\n")
    diff = "Index: a.txt\n--- a.txt\tCurrent\n+++ a.txt\tProposed\n@@ -2,1 +2,1 @@\n-two\n+2\n"
    payload = {
        "hook_event_name": "Notification",
        "notification_type": "ToolPermission",
        "session_id": "one",
        "cwd": str(home.project),
        "details": {"type": "edit", "filePath": str(file), "fileDiff": diff},
    }
    home.call("--agent-status", "--agent", "gemini", stdin=payload)
    (card,) = person.listed()
    assert person.answer(card).endswith("Change a.txt\n  @@ -1,2 +1,2 @@\n   one\n  -two\n  +2")
    file.write_bytes(b"one\r\ntwo\r\n")
    assert "   one\n  -two\n  +2" in person.answer(card)
    file.write_text("one\n")
    assert "does not have exactly the text" in person.answer(card)


def test_copilots_edit_is_a_diff(home, person):
    (file := home.project / "a.txt").write_text("one\ntwo\n")
    request = {"kind": "write", "fileName": str(file), "newFileContents": "one\n2\n"}
    request |= {"diff": "@@ -1,3 +1,3 @@\n one\n-two\n+2\n \n", "intention": "Edit file"}
    event = permission_for({"data": {"permissionRequest": request}})
    record(home.paths, "copilot", {**event, "session": "one", "cwd": str(home.project)})
    shown = person.answer(*person.listed())
    assert shown.endswith("@@ -1,2 +1,2 @@\n   one\n  -two\n  +2\nThe agent says: Edit file")
