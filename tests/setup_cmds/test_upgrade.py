"""An upgrade moves the interpreter that the launcher names."""

import subprocess
import sysconfig
import venv

from tests.support.drive import titles
from tests.support.setup import CODEX_HOOKS, commands, send_prompt, users_files


def make_environment(folder):
    """Another virtual environment that has the packages of this one."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    ours = sysconfig.get_path("purelib")
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({ours!r})\n")


def run_from(folder, home, *args):
    command = [folder / "bin/python", "-m", "agent_board.cli", *args]
    return subprocess.run(command, env=home.env, cwd=home.project, capture_output=True, text=True)


def test_agents_work_on_the_board_says_so_and_setup_mends_it_without_new_trust(home, tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    make_environment(old)
    assert run_from(old, home, "setup", "codex", "--trust").returncode == 0
    (command,) = commands(home, CODEX_HOOKS, "UserPromptSubmit")
    send_prompt(home, command, session="before")
    configs = users_files(home)

    old.rename(new)
    done = send_prompt(home, command, session="meanwhile")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    board = home.board()
    assert titles(board["working"]) == ["Rename the billing module"]
    assert "agent-board doctor" in board["notices"][0]
    advice = run_from(new, home, "doctor").stdout
    assert f"{old}/bin/python, is gone" in advice
    assert "agent-board setup codex" in advice

    assert run_from(new, home, "setup", "codex").returncode == 0
    assert users_files(home) == configs
    send_prompt(home, command, session="after")
    board = home.board()
    assert (board["counts"]["working"], board["notices"]) == (2, [])
    assert run_from(new, home, "doctor").returncode == 0
