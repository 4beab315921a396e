"""Callee's pack and the `prism-callee` names, beside Prism's own; and no lifecycle at all."""

import shutil
import tarfile

import pytest

from tests.support.board.live import write_settings
from tests.support.lifecycle.callee_contract import OTHER_PACK, import_other_pack
from tests.support.mcp_client import with_client
from tests.support.sandbox import CHECKOUT
from tests.support.setup import doctor, problem_codes, save, setup, users_files

AGENTS = ("claude", "codex", "copilot", "cursor", "gemini", "opencode")
PROJECT, PER_USER = "project/.callee", ".config/callee"


def names(home):
    return {name for name, data in users_files(home).items() if data and "prism-callee" in name}


def catalog(home, folder):
    root = home.path / folder
    return {str(path.relative_to(root)): path.read_text() for path in root.rglob("*.md")}


def context_for(home, prompt):
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": prompt}
    return home.call("--codex-event", stdin=payload | {"cwd": str(home.project)}).stdout


def as_released(home):
    """The home that `setup claude codex callee --trust` of 0.1.0 left, without its launcher."""
    with tarfile.open(CHECKOUT / "tests/data/setup-0.1.0.tar.gz") as archive:
        for member in archive:
            content = archive.extractfile(member).read()
            save(home, member.name, content.replace(b"/home/dev", bytes(home.path)))


def test_the_names_come_with_the_first_callee_project_and_go_with_the_last(home):
    setup(home, *AGENTS[1:])
    assert not names(home)
    assert not context_for(home, "$prism-callee:lifecycle go")
    other = save(home, "other/README", "").parent
    before = users_files(home)

    setup(home, "callee")
    setup(home, "callee", cwd=other)
    setup(home, "claude")
    assert len(names(home)) == 2 * len(AGENTS) + 3  # a skill of two files each, and three commands
    assert "Callee's subagents" in context_for(home, "$prism-callee:lifecycle go")
    assert not setup(home, "callee")["changes"]

    setup(home, "claude", "callee", "--remove")
    assert {name.split("/")[0] for name in names(home)} >= {".codex", ".gemini"}
    assert not (home.path / ".claude").exists()
    setup(home, "callee", "--remove", cwd=other)
    assert users_files(home) == before


@pytest.mark.parametrize(
    ("trace", "content"),
    [
        (".claude/plugins/installed_plugins.json", {"plugins": {"prism-callee@prism": []}}),
        ("project/.claude/settings.json", {"enabledPlugins": {"prism-callee@prism": True}}),
        (".copilot/settings.json", {"enabledPlugins": {"prism-callee@prism": True}}),
        (".cursor/plugins/local/prism-callee/plugin.json", {}),
        (".config/opencode/skills/prism-callee-lifecycle/SKILL.md", "Theirs"),
        ("project/.opencode/skills/prism-callee-lifecycle/SKILL.md", "Theirs"),
    ],
)
def test_the_names_give_way_to_prisms_plugin(home, trace, content):
    setup(home, "codex", "opencode", "callee", "--trust")
    theirs = save(home, trace, content).read_bytes()
    assert set(problem_codes(doctor(home))) == {"hides_prism"}

    assert "Prism's own plugin is installed" in home.call("setup", "callee").stdout
    assert names(home) <= {trace}
    assert (home.path / trace).read_bytes() == theirs
    assert not context_for(home, "$prism-callee:lifecycle go")
    assert doctor(home)["ok"]


@pytest.mark.parametrize(
    ("where", "force", "seen_as"),
    [
        (PROJECT, True, "out_of_date"),
        (PROJECT, False, "out_of_date"),
        (PER_USER, True, "duplicate_id"),
    ],
)
def test_our_pack_moves_aside_for_one_that_is_imported_later(home, where, force, seen_as):
    setup(home, "codex", "callee", "--trust")
    assert "prism/lifecycle.md" in catalog(home, PROJECT)
    import_other_pack(home.path / where, force)
    theirs = dict(catalog(home, where).items() & OTHER_PACK.items())
    assert problem_codes(doctor(home)) == [seen_as]

    assert "edited" not in home.call("setup", "callee").stdout
    both = catalog(home, PROJECT) | catalog(home, PER_USER)
    assert {name: text for name, text in both.items() if name.startswith("prism/")} == theirs
    assert "ref: agent-board/story" in both["agent-board/lifecycle.md"]
    assert doctor(home)["ok"]

    setup(home, "--remove")
    assert catalog(home, PROJECT) | catalog(home, PER_USER) == theirs


def test_an_id_that_two_other_files_have_is_named(home):
    setup(home, "codex", "callee", "--trust")
    save(home, f"{PER_USER}/roles/critic.yaml", "One")
    save(home, f"{PROJECT}/roles/critic.md", "Two")
    assert not setup(home, "callee")["finished"]
    assert "the ID roles/critic is in both" in home.call("doctor", check=False).stdout


def test_nothing_is_written_through_a_link_or_over_another_pack(home):
    checkout = save(home, "checkout/README", "").parent
    (home.project / ".callee").mkdir()
    (home.project / ".callee/prism").symlink_to(checkout)
    mine = save(home, f"{PROJECT}/agent-board/story.md", "Mine")
    assert f"{mine} is in the way" in home.call("setup", "callee", check=False).stderr
    mine.unlink()
    setup(home, "callee")
    assert [path.name for path in checkout.iterdir()] == ["README"]


def test_a_pack_from_another_clone_is_refreshed_unless_it_was_edited(home):
    setup(home, "codex", "callee", "--trust")
    moved = home.path / "moved"
    shutil.move(home.project, moved)
    write_settings(home, 'callee_provider = "claude"')
    role = moved / ".callee/prism/phases/design.md"
    written = role.read_text()

    role.write_text(f"{written}Be brief.\n")
    refused = home.call("setup", "callee", cwd=moved, check=False)
    assert "move it away first" in refused.stderr
    role.write_bytes(written.replace("\n", "\r\n").encode())
    setup(home, "callee", cwd=moved)
    assert "type: claude" in role.read_text()
    assert not home.project.exists()
    assert doctor(home, cwd=moved)["ok"]


@pytest.mark.parametrize("command", [(), ("claude",), ("callee",)])
def test_an_upgrade_takes_out_the_per_user_pack_and_the_names_and_nothing_else(home, command):
    as_released(home)
    assert (len(catalog(home, PER_USER)), len(names(home))) == (17, 5)
    import_other_pack(home.path / PROJECT)
    save(home, f"{PER_USER}/roles/mine.md", "Mine")
    save(home, ".claude/commands/mine.md", "Mine")
    save(home, ".claude/plugins/installed_plugins.json", {"plugins": {"prism-callee@prism": []}})
    before = users_files(home)
    assert "per-user catalog" in home.call("doctor", check=False).stdout

    assert "per-user catalog" in home.call("setup", *command).stdout
    assert not names(home)
    assert not (home.path / PER_USER / "prism").exists()
    theirs = {
        name: data
        for name, data in before.items()
        if "mine" in name or "plugins" in name or name.startswith("project")
    }
    assert theirs.items() <= users_files(home).items()
    assert ("agent-board/lifecycle.md" in catalog(home, PROJECT)) == (command == ("callee",))


def test_an_upgrade_keeps_what_the_person_edited_and_says_so(home):
    as_released(home)
    role = home.path / PER_USER / "prism/phases/design.md"
    role.write_text(f"{role.read_text()}Be brief.\n")
    assert f"Kept {role}" in home.call("setup", "callee").stdout
    assert list(catalog(home, PER_USER)) == ["prism/phases/design.md"]
    assert "agent-board/phases/design.md" in catalog(home, PROJECT)


def test_the_setting_leaves_the_lifecycle_out_of_every_agent_and_brings_it_back(home):
    def traces():
        files = users_files(home)
        return {
            name
            for name, data in files.items()
            if data and not name.startswith(("project", ".config/agent-board"))
            if "lifecycle" in name or b"lifecycle_" in data
        }

    def tools():
        return [tool.name for tool in with_client(home, lambda client: client.list_tools()).tools]

    save(home, ".cursor/cli-config.json", {})
    setup(home, *AGENTS, "callee")
    with_lifecycle = traces()
    assert context_for(home, "/agent-board-lifecycle go")

    write_settings(home, "lifecycle = false")
    assert "out_of_date" in problem_codes(doctor(home))
    setup(home, *AGENTS)
    assert not traces()
    assert not context_for(home, "/agent-board-lifecycle go")
    assert tools() == ["board_status", "board_report", "board_ask"]

    write_settings(home, "lifecycle = true")
    setup(home, *AGENTS)
    assert traces() == with_lifecycle
