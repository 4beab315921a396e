"""One module for each kind of file on disk."""
