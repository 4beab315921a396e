"""The sample board of `demo`."""
