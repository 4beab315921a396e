"""What the person is shown before a permission, and what an approval is bound to."""

import json
import os
import time
from pathlib import Path

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.replies.deliveries import Reply
from agent_board.board.store.requests import read_request, store_request
from tests.support.board.person import live_cards, live_replies
from tests.support.board.stand_in import decision
from tests.support.drive import Session

RULE = {
    "type": "addRules",
    "rules": [{"toolName": "Bash", "ruleContent": "make *"}],
    "behavior": "allow",
    "destination": "localSettings",
}
AS_ASKED = "not a comparison with the file"


@pytest.fixture
def file(home):
    return home.project / "a.txt"


@pytest.fixture
def shown(home, person):
    """What `answer CARD` prints, below the folder, for a call of Claude Code's."""

    def show(tool, **arguments):
        Session(home).prompt().fire("PermissionRequest", tool_name=tool, tool_input=arguments)
        (card,) = person.listed()
        return person.answer(card).removeprefix(f"In {home.project}\n")

    return show


def edit(old, new, **more):
    return {"old_string": old, "new_string": new, **more}


@pytest.mark.parametrize(
    ("before", "tool", "arguments", "lines"),
    [
        (b"a\nb\n", "Edit", edit("b", "B"), "@@ -1,2 +1,2 @@| a|-b|+B"),
        (b"b\nb\n", "Edit", edit("b", "B", replace_all=True), "@@ -1,2 +1,2 @@|-b|-b|+B|+B"),
        (b"a\r\nb\r\n", "Edit", edit("a\nb", "a\nB"), "@@ -1,2 +1,2 @@| a|-b|+B"),
        (b"a\n", "MultiEdit", {"edits": [edit("a", "b"), edit("b", "c")]}, "@@ -1 +1 @@|-a|+c"),
        (b"a\ndef f\n", "Write", {"content": "a\n"}, "@@ -1,2 +1 @@| a|-def f"),
        (b"a\n", "Write", {"content": "a"}, "@@ -1 +1 @@|-a|+a|\\ No newline at end of file"),
        (b"a\n", "Write", {"content": "a\u202e\rb\n"}, "@@ -1 +1 @@|-a|+a⟨U+202E⟩⟨U+000D⟩b"),
    ],
)
def test_an_edit_is_a_diff_against_the_file(shown, file, before, tool, arguments, lines):
    file.write_bytes(before)
    expected = "\n  ".join(["Change a.txt", *lines.split("|")])
    assert shown(tool, file_path="a.txt", **arguments) == expected


@pytest.mark.parametrize(
    ("make", "note"),
    [
        (lambda path: None, "There is no such file"),
        (lambda path: path.write_text("other"), "does not have exactly the text"),
        (lambda path: path.write_text("old old"), "more than once"),
        (lambda path: path.write_bytes(b"old\0"), "binary (4 bytes)"),
        (lambda path: path.write_text("old" + "\n" * 2**21), "too large"),
        (os.mkfifo, "not an ordinary file"),
        (Path.mkdir, "not an ordinary file"),
        (lambda path: path.symlink_to(path), "cannot be read"),
    ],
)
def test_an_edit_that_cannot_be_compared_is_shown_as_asked_and_says_why(shown, file, make, note):
    make(file)
    text = shown("Edit", file_path=str(file), **edit("old", "new"))
    assert text.startswith("Change a.txt\n  @@\n  -old\n  +new\nNote:\n")
    assert note in text
    assert AS_ASKED in text


@pytest.mark.parametrize(
    ("before", "content", "note"),
    [
        (b"a\r\n", "a\n", "Note: Every line will end in LF."),
        (b"a\r\nb\n", "a\n", "both LF and CRLF"),
        (b"caf\xe9\n", "cafe\n", "is not UTF-8"),
        (b"a\n", "a\n", "Note: No line changes."),
    ],
)
def test_what_the_lines_do_not_show_is_said(shown, file, before, content, note):
    file.write_bytes(before)
    assert note in shown("Write", file_path=str(file), content=content)


def test_a_link_says_where_it_leads_and_a_path_outside_is_whole(shown, home, file):
    (target := home.path / "profile").write_text("kept\n")
    file.symlink_to(target)
    text = shown("Write", file_path="a.txt", content="")
    assert f"-kept\nNote: A symbolic link leads this path to {target}" in text
    assert shown("Write", file_path="../new", content="").startswith(f"Create {home.path}/new")


def test_a_notebook_edit_is_a_diff_of_its_cells(shown, file):
    cells = [{"id": name, "cell_type": "code", "source": [f"{name} = 1"]} for name in "xy"]
    file.write_text(json.dumps({"cells": cells}))
    asked = {"notebook_path": "a.txt", "new_source": "y = 2"}
    assert "\n  -  y = 1\n  +  y = 2\ncell_id: y" in shown("NotebookEdit", **asked, cell_id="y")
    assert "-  x = 1" in shown("NotebookEdit", **asked, cell_id="cell-0", edit_mode="delete")
    assert AS_ASKED in shown("NotebookEdit", **asked, cell_id="z")


def test_no_argument_is_hidden_and_none_can_pass_for_a_label(shown):
    arguments = {"dangerouslyDisableSandbox": True, "Note": "safe", "x\nPlan": "a\nNote: b"}
    assert shown("Bash", command="ls\nNote: ok", description="List", **arguments).split("\n") == [
        *("Bash", "  $ ls", "    Note: ok", "The agent says: List"),
        *("dangerouslyDisableSandbox: true", '"Note": safe', '"x\\nPlan":', "  a", "  Note: b"),
    ]
    assert shown("Write", file_path="a\nNote: \0", content="") == "Create a⟨U+000A⟩Note: ⟨U+0000⟩"
    assert shown("Write", file_path="a", content=[]) == "Tool: Write\nfile_path: a\ncontent: []"
    assert '"mode": 7' in shown("MultiEdit", file_path="a", edits=[edit("a", "b", mode=7)])


@pytest.mark.parametrize(
    ("before", "after"), [("", "old"), ("a\n\n\n\n\nold", "b\n\n\n\n\nold"), ("a\0", "b\0")]
)
def test_an_approval_is_stale_once_the_file_has_changed(host, person, file, before, after):
    if before:
        file.write_text(before)
    asked = {"file_path": str(file), **edit("old", "new")}
    hook = host.start("PermissionRequest", tool_name="Edit", tool_input=asked)
    card = person.card("a.txt")
    token = person.read_whole(card)[1]
    stamp = time.time() - 60  # Its time alone must not be what tells.
    file.write_text(after)
    os.utime(file, (stamp, stamp))
    assert "as it is now" in person.refused(card, "allow", "--seen", token)
    person.allow(card)
    assert decision(hook) == {"behavior": "allow"}


def test_a_change_since_the_agent_asked_is_pointed_out(shown, person, file):
    file.write_text("a\n")
    assert "Note" not in shown("Write", file_path="a.txt", content="b\n")
    os.utime(file, (time.time() + 1,) * 2)
    assert "changed since the agent asked" in person.answer(*person.listed())


@pytest.mark.parametrize(
    ("scope", "wider"),
    [("", None), ("session", [{**RULE, "destination": "session"}]), ("always", [RULE])],
)
def test_only_the_scope_that_was_chosen_is_given(host, home, person, scope, wider):
    hook = host.ask_permission(permission_suggestions=[RULE])
    card = person.card("make")
    (held,) = live_cards(home)
    assert "no such scope" in person.refused(card, "allow", "--scope", "forever")
    assert "cannot be allowed in that way" in person.refused(card, "deny", "--scope", "always")
    person.allow(card, "--scope", scope)
    assert decision(hook).get("updatedPermissions") == wider
    label = {"": "Allow", "session": "Allow for this session", "always": "Always allow"}[scope]
    assert live_replies(home).answered_by(held.id).endswith(f": {label}.")


@pytest.mark.parametrize(
    "suggestion",
    [{**RULE, "behavior": "deny"}, {"type": "setMode", "mode": "bypassPermissions"}, 7],
)
def test_a_suggestion_that_is_not_understood_is_not_offered(host, home, person, suggestion):
    hook = host.ask_permission(permission_suggestions=[RULE, suggestion])
    person.card("make")
    (card,), replies = live_cards(home), live_replies(home)
    whole = replies.whole_request(card)
    assert whole["scopes"] == []
    with pytest.raises(BoardError, match="in that way"):
        replies.send(card, Reply((0,), scope="session"), whole["token"])
    replies.send(card, Reply((0,)), whole["token"])
    assert decision(hook) == {"behavior": "allow"}


def test_a_plan_that_an_older_hook_holds_opens_and_offers_no_mode(host, home, person):
    plan = {"plan": "# Shop"}
    hook = host.start("PermissionRequest", tool_name="ExitPlanMode", tool_input=plan)
    person.card("Approve the plan?")
    (card,), replies = live_cards(home), live_replies(home)
    assert [scope["id"] for scope in replies.whole_request(card)["scopes"]] == ["edits"]
    stored = read_request(home.paths, card.request["id"])
    del stored["detail"]["offers"]
    store_request(home.paths, card.request["id"], **stored)
    whole = replies.whole_request(card)
    assert (whole["parts"], whole["scopes"]) == (
        [{"kind": "markdown", "label": "Plan", "text": "# Shop"}],
        [],
    )
    replies.send(card, Reply((0,)), whole["token"])
    assert decision(hook)["updatedPermissions"][0]["mode"] == "default"


def test_a_card_that_cannot_be_answered_here_offers_nothing(home, person):
    Session(home).prompt().ask("make", permission_suggestions=[RULE])
    card = person.card("make", answerable=False)
    assert "Deny" not in person.listed()[card] + home.call().stdout
    assert "--scope" not in person.answer(card)


def test_options_keep_their_descriptions_but_the_document_keeps_its_keys(home, person):
    long = "Starts afresh. " * 50 + "Production data is lost."
    options = [{"label": "A", "description": "Keeps the data"}, {"label": "B", "description": long}]
    asked = {"questions": [{"question": "Which?", "options": options}]}
    Session(home).prompt().fire("PermissionRequest", tool_name="AskUserQuestion", tool_input=asked)
    ((card, lines),) = person.listed().items()
    assert "- A\n        Keeps the data\n    - B\n        Starts afresh." in lines
    assert "[A] Keeps the data" in home.call().stdout
    assert person.answer(card).endswith(f"[2] B\n    {long}")
    assert "Keeps the data" not in json.dumps(home.board())


def test_a_diff_is_coloured_on_a_terminal(host, home, person, monkeypatch):
    (path := home.project / "notes.txt").write_text("one\n")
    given = {"file_path": str(path), "content": "two\n"}
    host.start("PermissionRequest", tool_name="Write", tool_input=given)
    card = person.card("notes.txt")
    monkeypatch.setattr("agent_board.cli.commands.answer.wants_colour", lambda: True)
    assert "\x1b[31m  -one\x1b[0m\n\x1b[32m  +two\x1b[0m" in person.answer(card)
