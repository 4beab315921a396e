"""The build reads the version from here. Asking importlib.metadata for it would be slow."""

VERSION = "0.2.0"
