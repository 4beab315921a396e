"""One session as a thing to read: finding it, its turns, and what it changed."""
