"""Types, errors, times and the cleaning of text. Nothing here does I/O."""
