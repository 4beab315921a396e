"""Edits for the scripted model to make with the agents' own tools."""

from tests.support.harness.steps import Call, Shell


def overwriting(agent, path, text):
    """The steps that replace a whole file."""
    if agent.name == "claude":
        place = {"file_path": str(path)}
        return Call("Read", place), Call("Write", {**place, "content": text})
    added = "".join(f"+{line}\n" for line in text.splitlines())
    patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch"
    return (Shell(f"apply_patch <<'END'\n{patch}\nEND"),)
