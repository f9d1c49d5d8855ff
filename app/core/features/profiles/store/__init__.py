"""The SQLite file that holds pins, sessions, the mode and the audit log."""
