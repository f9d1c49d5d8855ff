"""Where entries come from. Each source lists its files or commits and parses them."""
