"""Choosing a model, behind an API or an agent, and opening it."""
