"""The search index of a project: entries, links and ranking, stored in one SQLite file."""
