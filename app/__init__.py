"""ktw-tui. The supported interface is the two commands and their JSON, not these modules."""

__version__ = "0.1.0"
