"""Editing a person's files in a draft, so that every byte of theirs survives."""
