"""Which repository a folder belongs to, read from git's own files."""

import os

from agent_board.board.system.files import read_bytes


def current_folder() -> str:
    """Empty if it has been deleted, as a finished worktree often is."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return ""


def current_project() -> str:
    return repository_of(current_folder())[0]


def repository_of(folder: str) -> tuple[str, str]:
    """The project's name and the branch. A worktree takes the name of its repository."""
    home = os.path.expanduser("~")
    folder = folder and os.path.normpath(folder)
    if folder == home:
        return "~", ""
    if root := _root_of(folder):
        return _read_repository(root)
    return os.path.basename(folder) or folder, ""


def worktree_of(folder: str) -> str:
    """The root of the worktree that holds the folder, or else the folder itself."""
    return _root_of(folder) or folder


def _root_of(folder: str) -> str:
    # A repository of dotfiles at the home folder is not the project of everything below it.
    home = os.path.expanduser("~")
    while os.path.isabs(folder) and folder not in (home, os.path.dirname(folder)):
        if os.path.exists(f"{folder}/.git"):
            return folder
        folder = os.path.dirname(folder)
    return ""


def _read_repository(root: str) -> tuple[str, str]:
    git = f"{root}/.git"
    if link := _line(git).removeprefix("gitdir: "):
        git = os.path.join(root, link)
    if common := _line(f"{git}/commondir"):
        root = os.path.normpath(os.path.join(git, common))
        if os.path.basename(root) in (".git", ".bare"):
            root = os.path.dirname(root)
    head = _line(f"{git}/HEAD")
    branch = head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else head[:8]
    # A reftable repository keeps a placeholder in HEAD.
    return os.path.basename(root).removesuffix(".git"), "" if branch == ".invalid" else branch


def _line(path: str) -> str:
    try:
        return os.fsdecode(read_bytes(path)).strip()
    except OSError:
        return ""
