"""Starting and resuming a run, and the process that runs its samples."""
