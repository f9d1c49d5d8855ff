"""Git, files, locks, processes and text: one way to do each."""
