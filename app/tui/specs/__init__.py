"""Which panes, actions and keys exist. Nothing here imports Textual."""
