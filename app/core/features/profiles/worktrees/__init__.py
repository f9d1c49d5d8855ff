"""Where a topic works: its checkout, what it changed there, and merging or discarding that."""
