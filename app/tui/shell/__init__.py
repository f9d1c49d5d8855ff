"""The app around the panes: tabs, status bar, footer, navigation, help and palette."""
