"""The reader, which is the right-hand panel of a pane, and the pages that it shows."""
