"""The `ktw eval` commands."""
