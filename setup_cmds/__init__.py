"""Connecting agents to the board: plan, apply and doctor."""
