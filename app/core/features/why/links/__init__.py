"""Collecting the links between code and records, comments, commits and documents."""
