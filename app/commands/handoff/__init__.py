"""The `ktw handoff` and `ktw contract` commands."""
