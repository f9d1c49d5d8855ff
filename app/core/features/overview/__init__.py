"""Views across features: a topic's overview, the palette's lookup, shell completion."""
