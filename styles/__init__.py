"""The stylesheets that all panes and dialogs share."""
