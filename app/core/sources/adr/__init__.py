"""The source of architecture decision records (ADRs)."""
