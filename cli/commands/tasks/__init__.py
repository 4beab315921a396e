"""The commands for the tasks that a person keeps by hand."""
