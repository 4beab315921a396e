"""Rows and cards, from records, evidence and a clock. Pure."""
