"""The Gate pane: checking whether work is ready for its next phase."""
