"""The one path from the person to an agent."""
