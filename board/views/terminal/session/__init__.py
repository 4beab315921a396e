"""The screen that one session fills."""
