"""Handoffs: the notes that one agent leaves for the next, and the fields that they must have."""
