"""The Evals pane: starting eval runs and reading their results."""
