import os
import pwd
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support.sandbox import Home

pytest_plugins = [
    "tests.support.fixtures",
    "tests.support.systems",
    "tests.support.alerts",
    "tests.support.harness.plugin",
]

pytest.register_assert_rewrite(
    "tests.support.configured",
    "tests.support.harness.reading",
    "tests.support.board.person",
    "tests.support.board.watcher",
)
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=20_000)
settings.load_profile("quick")

REAL_HOME = pwd.getpwuid(os.getuid()).pw_dir
OFF_LIMITS = tuple(
    os.path.join(REAL_HOME, name)
    for name in (
        *(".claude", ".codex", ".gemini", ".copilot", ".cursor", ".agents", ".beads", ".ssh"),
        *(".config/opencode", ".config/callee", ".config/agent-board", ".local/share/agent-board"),
        *(".cache/agent-board/", "Library/Caches/agent-board", ".local/share/opencode"),
    )
)
AGENT_VARIABLES = (
    *("XDG_", "AGENT_BOARD_", "CLAUDE", "CODEX", "ANTHROPIC", "OPENAI"),
    *("GEMINI", "COPILOT", "CURSOR", "OPENCODE"),
)
FILE_EVENTS = (
    *("open", "os.listdir", "os.scandir", "os.mkdir", "os.remove", "os.rename"),
    "sqlite3.connect",
)
trespasses = []


def refuse_real_home(event, args):
    if event in FILE_EVENTS:
        reached = str(args[0]).startswith(OFF_LIMITS)
    elif event == "subprocess.Popen":
        reached = (args[3] or os.environ).get("HOME") == REAL_HOME and os.environ.get(
            "PYTEST_CURRENT_TEST"
        )
    else:
        return
    if reached:
        trespasses.append(f"{event} {args[0]}")
        raise PermissionError(f"a test reached the real home: {event} {args[0]}")


sys.addaudithook(refuse_real_home)


@pytest.fixture(autouse=True, scope="session")
def _stray_home_for_shared_fixtures(tmp_path_factory):
    """A module's fixture is set up before any of a test's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("stray")))
        yield


@pytest.fixture(autouse=True)
def _stay_out_of_the_real_home(tmp_path_factory, monkeypatch):
    """Fail a test that opens the user's agent files, or starts a program with the user's HOME."""
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("stray")))
    for name in list(os.environ):
        if name.startswith(AGENT_VARIABLES):
            monkeypatch.delenv(name)
    yield
    found = trespasses[:]
    trespasses.clear()
    assert not found


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")
