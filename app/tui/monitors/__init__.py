"""Background watchers of the project, the agent sessions and the eval runs."""
