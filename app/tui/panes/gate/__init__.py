"""The Gate pane: checking a next step against the workflow's rules."""
