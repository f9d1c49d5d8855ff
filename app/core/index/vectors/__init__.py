"""Semantic search: the embedding model, its vectors, and ranking by them."""
