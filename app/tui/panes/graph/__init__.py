"""The Graph pane: the links between entries."""
