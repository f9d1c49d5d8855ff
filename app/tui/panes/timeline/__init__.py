"""The Timeline view: the project's decisions by date."""
