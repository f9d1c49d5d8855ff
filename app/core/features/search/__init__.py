"""Search results as text, and the ids that a text mentions."""
