"""Merging two versions of a topic file or of the index, entry by entry."""
