"""The source of code comments and docstrings, and the symbols of a file of code."""
