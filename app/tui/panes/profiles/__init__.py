"""The Profiles pane: each topic's agent, model and session."""
