"""Turning text, Markdown and diffs into styled lines of a given width."""
