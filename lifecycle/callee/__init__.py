"""Doing the phases through Callee."""

PERMISSION_MODES = ("allow", "deny")
