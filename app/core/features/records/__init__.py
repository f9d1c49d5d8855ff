"""Writing records: each change is planned, checked with the linter, and then written."""
