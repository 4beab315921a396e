"""How full each session's context is, what it has spent, and each account's usage windows."""
