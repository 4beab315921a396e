"""A diff and OpenCode's `always`, whose reach differs between the major versions."""

import json
import sqlite3
from contextlib import closing

from tests.support.harness.agents.opencode import OpenCode2
from tests.support.harness.steps import Call, Hold, Say, Shell


def test_an_edit_is_a_diff_and_a_rule_lasts_as_long_as_its_label_says(
    begin, opencode, home, person
):
    config = json.loads((opencode.folder / "opencode.json").read_text())
    config["permission"]["edit"] = "ask"
    (opencode.folder / "opencode.json").write_text(json.dumps(config))
    (home.project / "shop.py").write_text("    one\n    two\n")
    path, done = {opencode.path_argument: "shop.py"}, Hold(Say("Done."))
    edit = Call("edit", {**path, "oldString": "two", "newString": "2"})
    begin(Call("read", path), edit, Shell("touch first"), Shell("touch second"), done)

    card = person.card("shop.py")
    diff = "Change shop.py\n  @@ -1,2 +1,2 @@\n       one\n  -    two\n  +    2\n"
    assert person.read_whole(card)[0].startswith(f"In {home.project}\n{diff}\n")
    person.allow(card)

    is_stored = isinstance(opencode, OpenCode2)
    card, scope = person.card("touch first"), ("--scope", "always" if is_stored else "session")
    shown = person.read_whole(card, *scope)[0]
    assert f"Rule: {opencode.shell_tool}: touch *" in shown
    assert ("stored for this project" if is_stored else "until the agent restarts") in shown
    person.allow(card, *scope)
    done.wait()
    assert (home.project / "second").exists()
    with closing(sqlite3.connect(home.path / ".local/share/opencode/opencode.db")) as database:
        assert (
            "touch *" in str(database.execute("SELECT * FROM permission").fetchall())
        ) == is_stored
