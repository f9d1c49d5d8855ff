"""The Hooks view: what agents were told."""
