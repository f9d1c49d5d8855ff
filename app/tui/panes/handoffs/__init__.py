"""The Handoffs pane: the notes that agents leave, and their reviews."""
