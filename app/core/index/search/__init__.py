"""Answering a query: matching, filtering, ranking and suggestions."""
