"""Changes to the progress file: the person's, the sessions', and tidying."""
