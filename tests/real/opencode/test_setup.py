"""What `setup opencode` wrote, judged by OpenCode."""

import pytest

from tests.support.harness.reading import expect_only
from tests.support.harness.steps import Say


def test_a_dry_run_writes_nothing_even_by_asking_the_real_program_its_version(opencode, home):
    before = home.files()
    assert "agent-board.js" in home.run("setup", "opencode", "--dry-run").stdout
    assert home.files() == before


@pytest.mark.parametrize(
    ("variable", "plugins"),
    [("XDG_CONFIG_HOME", "opencode/plugins"), ("OPENCODE_CONFIG_DIR", "plugins")],
)
def test_the_real_program_finds_the_plugin_in_a_moved_folder(opencode, home, variable, plugins):
    moved = {variable: str(home.path / 'it\'s "moved"')}
    home.env |= moved | {"OPENCODE_CONFIG": str(opencode.folder / "opencode.json")}
    opencode.connect()
    assert (home.path / moved[variable] / plugins / "agent-board.js").exists()
    opencode.model.play(Say("Done."))
    opencode.run("List the files")
    expect_only(home, "doneRecently")
