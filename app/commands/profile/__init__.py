"""`ktw profile`: choosing a topic's agent and model, and running its session."""
