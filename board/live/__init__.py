"""The board as it changes: following it, acting on it, alerts and other machines."""
