"""The names that entries mention, and the files and symbols that they stand for."""
