"""The `ktw gate` command."""
