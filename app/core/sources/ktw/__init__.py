"""The source of Keep the Why entries."""
