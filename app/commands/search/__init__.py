"""The commands that search the index and describe it."""
