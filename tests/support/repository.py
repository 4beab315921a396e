"""A git repository in a test's project folder, and a session that works in it."""

import subprocess
import time

from tests.support.sandbox import wait_until
from tests.support.talking import Talking


class Repository:
    def __init__(self, home):
        self.home, self.root = home, home.project
        self.git("init", "-b", "main")

    def git(self, *args, seconds=5):
        """It is dated `seconds` from now, since a reflog's times have no fractions."""
        date = f"{int(time.time()) + seconds} +0000"
        env = {**self.home.env, "GIT_COMMITTER_DATE": date, "EMAIL": "dev@example.com"}
        command = ["git", "-c", "user.name=Dev", *map(str, args)]
        subprocess.run(command, cwd=self.root, env=env, check=True, capture_output=True)

    def commit(self, files=(), seconds=5):
        for name, text in dict(files).items():
            (self.root / name).write_text(text)
        self.git("add", "-A")
        self.git("commit", "-m", "Work", seconds=seconds)

    def begin(self, title="Fix the login bug", name="one", cwd=None):
        session = Talking(self.home, name, cwd or self.root).asked(title, time.time())
        tick(self.home)
        return session


def tick(home):
    """Waits until a file that is written now is newer than this moment."""
    now, probe = time.time() + 0.002, home.path / "clock"
    wait_until(lambda: probe.touch() or probe.stat().st_ctime > now)
