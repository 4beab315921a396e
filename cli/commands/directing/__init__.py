"""The commands that act on a session: `send`, `stop`, `jump` and `resume`."""
