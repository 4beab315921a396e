"""One person, two agents in terminals, a headless run and a list of their own."""

from tests.support.board.person import Person
from tests.support.harness.reading import expect_board
from tests.support.harness.steps import Fail, McpCall, Say, Shell
from tests.support.sandbox import wait_until


def report(*steps):
    return McpCall("board_report", {"title": "Add CSV export", "steps": steps})


def test_a_day_on_the_board(home, claude, codex):
    person = Person(home)
    home.run("setup", "--trust")
    home.run("add", "Write the release notes", "--due", "2099-01-01")

    claude.model.play(
        report("- [x] Read the code", "- [~] Write it"),
        Shell("touch export.py"),
        report("- [x] Read the code", "- [x] Write it"),
        Say("The export is in. Want me to also add a test?"),
    )
    claude.tui().send("Add an export")
    codex.model.play(Fail(message="The model is gone"))
    codex.run("Update the dependencies", status=1)
    codex.model.play(Say("Which port should I use, 80 or 8080?"), Say("It listens on 8080 now."))
    codex.tui().send("Move the server")
    kinds = wait_until(lambda: (counts := home.board()["counts"])["needs"] == 3 and counts)
    assert (kinds["questions"], kinds["stuck"]) == (2, 1)
    assert home.run("--status").stdout == "2 asking · 1 stuck · 1 waiting\n"

    person.allow(person.card("touch export.py"))
    person.answer(person.card("Which port"), "--text", "8080")
    (stuck,) = (card for card, lines in person.listed().items() if "The model is gone" in lines)
    person.answer(stuck, "--dismiss")
    home.run("tick", "release notes")
    expect_board(
        home,
        waiting=[{"agent": "codex"}],
        stopped=[{"title": "Update the dependencies"}],
        doneRecently=[{"title": "Add CSV export"}, {"title": "Write the release notes"}],
    )
    assert (home.project / "export.py").exists()
    wait_until(lambda: "It listens on 8080 now." in home.run().stdout)
    assert "project · Add CSV export: Read the code, Write it" in home.board()["doneToday"]
    home.run("doctor")
