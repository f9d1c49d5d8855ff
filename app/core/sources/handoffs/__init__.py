"""The source of handoffs and their reviews."""
