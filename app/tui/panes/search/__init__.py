"""The Search pane: a query box, its hits, and the home screen."""
