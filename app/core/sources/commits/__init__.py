"""The source of commit messages."""
