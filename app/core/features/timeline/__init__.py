"""The history of a project's decisions: its timeline, and the history of one entry."""
