"""The index of every session's text and token counts, and the search and usage that read it."""
