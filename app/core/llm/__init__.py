"""Clients for the vendors' model APIs, and the log of calls."""
