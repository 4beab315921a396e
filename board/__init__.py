"""The person's side: the board, from its files to its views. It names no agent."""
