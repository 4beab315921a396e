"""Doing the phases through Callee."""
