"""A whole piece of work from the command line. Only its first prompt is typed in the agent."""

import json

from tests.support.harness.edits import overwriting
from tests.support.harness.steps import Hold, Say, Shell
from tests.support.repository import Repository
from tests.support.sandbox import wait_until

LONG = "## Survey\n\n" + "".join(f"- Part {n} is sound.\n" for n in range(60)) + "\nDo not deploy."
OLD, NEW = (
    "def total():\n    return 1\n\ndef tax():\n    return 2\n",
    "def total():\n    return 3\n",
)


def test_read_decide_and_direct(begin, agent, home, person, director):
    Repository(home).commit({"basket.py": OLD}, seconds=-60)
    if agent.name == "codex":  # So that it asks before it edits.
        config = agent.folder / "config.toml"
        config.write_text(config.read_text().replace('"workspace-write"', '"read-only"'))
    command, runaway = Shell("git tag -f checked", escalate=True), Hold(Shell("ls"))
    steps = (
        *overwriting(agent, home.project / "basket.py", NEW),
        command,
        command,
        Say("Tagged twice."),
    )
    terminal = begin(Say(LONG), *steps, runaway)
    director.wait_for_turn("ended")
    wait_until(lambda: "1 unread" in home.call("--status").stdout)
    (listed,) = json.loads(home.call("sessions", "--json").stdout)["sessions"]
    assert (listed["id"], listed["branch"]) == (director.session, "main")
    wait_until(lambda: LONG in home.call("show", "main").stdout)

    director.send("Simplify the basket")
    card = person.card("basket.py")
    assert "  -def tax():\n  -    return 2\n" in person.read_whole(card)[0]
    person.allow(card)
    person.allow(person.card("git tag"), "--scope", "session")
    wait_until(lambda: "Tagged twice." in home.call("show", "main").stdout)
    director.wait_for_turn("ended")

    director.send("Rewrite everything")
    runaway.wait()
    director.wait_for_turn("running")
    if "between tool calls" in director.stop():
        runaway.release()
    director.wait_for_turn("interrupted")
    director.wait_for_states("Delivered", "Delivered")
    wait_until(lambda: "interrupted" in terminal.screen() or "stopped this" in terminal.screen())
    changes = home.call("diff", "main").stdout
    assert "basket.py  changed  +1 -4" in changes
    assert "\n-def tax():\n" in changes
    assert (home.project / "basket.py").read_text() == NEW
    assert (home.project / ".git/refs/tags/checked").exists()
