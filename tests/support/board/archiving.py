"""Archiving a task as a view does, for a process that can be killed. No command does it."""

import sys
import time

from agent_board.board.editing.filed import archive
from agent_board.board.model.entry_rows import entry_keys
from agent_board.board.store.progress_file import read_progress
from agent_board.board.store.settings import locate


def main():
    paths = locate()
    keys = entry_keys(read_progress(paths).entries)
    archive(paths, next(key for key in keys if sys.argv[-1] in key), time.time())
