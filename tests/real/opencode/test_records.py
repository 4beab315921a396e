"""What `opencode.db` yields, in both major versions."""

from agent_board.board.store.sidecars import read_sessions
from agent_board.hooks.agents.opencode import transcript
from agent_board.hooks.agents.shared.transcripts import records_back, records_from
from tests.support.harness.reading import ended_session, expect_only
from tests.support.harness.steps import Call, Fail, Say, Shell
from tests.support.sandbox import wait_until

QUESTION = "Which colour should the sign be?"
SLOW = "echo > began; sleep 600"


def test_a_patch_is_an_edit_of_each_of_its_files(opencode, home):
    (home.project / "old.txt").write_text("old\n")
    config = opencode.folder / "opencode.json"  # The tool is offered to GPT models only.
    named = config.read_text().replace("scripted/model", "scripted/gpt-5")
    config.write_text(named.replace('"model": {', '"gpt-5": {'))
    patch = (
        "*** Begin Patch\n*** Add File: a/new.txt\n+new\n*** Delete File: old.txt\n*** End Patch"
    )
    opencode.connect()
    opencode.model.play(Call(opencode.patch_tool, {"patchText": patch}), Say("Patched."))
    opencode.run("Replace the file")
    found = [each for each, _ in records_from(transcript, ended_session(home)["transcript"])]
    edited = [home.project / each["path"] for each in found if each["kind"] == "edit"]
    assert edited == [home.project / "a/new.txt", home.project / "old.txt"]


def test_the_database_yields_the_records_that_a_transcript_would(begin, opencode, home):
    path = str(home.project / "sign.txt")
    write = Call("write", {opencode.path_argument: path, "content": "Open"})
    terminal = begin(Shell("false"), write, Say(QUESTION), Fail(message="The model is gone"))
    expect_only(home, "needs", text=QUESTION)
    terminal.send("Red")
    expect_only(home, "needs", kind="stuck")
    opencode.model.play(Shell(SLOW))
    terminal.send("Try again")
    wait_until((home.project / "began").exists)
    wait_until(lambda: "sleep 600" in home.run().stdout)

    address = read_sessions(home.paths)[0][0]["transcript"]
    *before, (last, offset) = records_from(transcript, address)
    assert last["text"] == "Try again"
    terminal.keys("Escape")
    terminal.wait_for("again to")
    terminal.keys("Escape")
    after = wait_until(lambda: list(records_from(transcript, address, offset)))

    found = [each for each, _ in (*before, (last, offset), *after)]
    assert found == list(records_back(transcript, address))[::-1]
    kinds = ("usage", "result")
    assert [
        (r["kind"], r.get("path") or r.get("text")) for r in found if r["kind"] not in kinds
    ] == [
        ("prompt", "Build the shop"),
        ("call", "false"),
        ("call", path),
        ("edit", path),
        ("message", QUESTION),
        ("turn_end", QUESTION),
        ("prompt", "Red"),
        ("error", "The model is gone"),
        ("prompt", "Try again"),
        ("call", SLOW),
        ("interrupt", None),
    ]
    assert [each["failed"] for each in found if each["kind"] == "result"][:2] == [True, False]
    tokens = {"input": 100, "output": 10, "cacheRead": 0, "cacheCreation": 0}
    assert [each["tokens"] for each in found if each["kind"] == "usage"][:3] == [tokens] * 3
