"""Noticing records that the code has left behind."""
