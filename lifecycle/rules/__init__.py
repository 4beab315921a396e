"""What may happen to a Story or an Epic, and what a phase is told. Pure."""
