"""The grammars of the progress file, the archives and the journals. Pure."""
