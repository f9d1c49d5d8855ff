"""The workbench: the Textual app that `ktw-tui` runs."""
