"""The panes, each in a folder, and the base classes that they share."""
