"""Sessions with something to read: whole turns in a transcript, and changes in a repository."""

import subprocess
import time

from tests.support.transcripts import dated, rows_of

LONG_RESULT = "## Summary\n\n" + "".join(f"Part {n} is **done**.\n\n" for n in range(60))
LONG_RESULT += "3 tests still fail, do not deploy."


def take_turn(session, prompt, message):
    """For a session of Claude Code."""
    asked, *_, said, ended = rows_of("claude", "whole-turn")
    asked["message"]["content"] = prompt
    said["message"]["content"][0]["text"] = message
    session.prompt(prompt)
    session.write_transcript(*dated([asked, said, ended], time.time()))
    return session.stop(message)


def commit_files(home, files):
    """Makes the project a repository that has had these files for a long time."""
    for name, text in files.items():
        (home.project / name).write_text(text)
    long_ago = {f"GIT_{role}_DATE": "2020-01-01T00:00:00Z" for role in ("AUTHOR", "COMMITTER")}
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Begin"]):
        subprocess.run(
            git + arguments,
            cwd=home.project,
            env=home.env | long_ago,
            check=True,
            capture_output=True,
        )
