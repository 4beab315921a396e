"""`setup opencode` and `doctor`."""

import json

from tests.support.setup import problem_codes, save, setup, users_files

PLUGIN = ".config/opencode/plugins/agent-board.js"


def doctor(home):
    return problem_codes(json.loads(home.call("doctor", "--json", check=False).stdout))


def test_bare_setup_finds_it_and_removal_restores_every_byte(home):
    config = b'\xef\xbb\xbf{\r\n  // mine\r\n  "model": "a/b",\r\n}'
    save(home, ".config/opencode/opencode.jsonc", config)
    save(home, ".config/opencode/plugins/mine.js", "export default {}\n")
    before = users_files(home)
    assert [agent["agent"] for agent in setup(home)["agents"]] == ["opencode"]
    installed = users_files(home)
    assert installed.items() >= before.items()
    assert {PLUGIN, ".config/opencode/skills/agent-board/SKILL.md"} <= installed.keys()
    assert doctor(home) == []
    setup(home)
    assert users_files(home) == installed
    setup(home, "--remove")
    assert users_files(home) == before


def test_someone_elses_file_of_the_same_name_is_left_alone(home):
    save(home, PLUGIN, "// mine\n")
    before = users_files(home)
    assert "move it away" in home.call("setup", "opencode", check=False).stderr
    assert users_files(home) == before


def test_doctor_sees_a_missing_plugin_and_a_release_that_is_too_old(home):
    setup(home, "opencode")
    (home.path / PLUGIN).unlink()
    assert doctor(home) == ["out_of_date"]
    save(home, "bin/opencode", "#!/bin/sh\necho 1.9.0\n").chmod(0o755)
    home.env["PATH"] = f"{home.path}/bin:/usr/bin:/bin"
    assert not setup(home, "opencode")["finished"]
    assert doctor(home) == ["too_old"]
