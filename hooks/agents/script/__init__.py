"""The adapter for any script, or any agent without a folder of its own."""
