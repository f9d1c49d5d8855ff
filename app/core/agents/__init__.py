"""The coding agents that ktw runs: the `Agent` interface, and one folder for each agent."""
