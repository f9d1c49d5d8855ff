"""Pins (the agent and model chosen for a topic), and the sessions that follow them."""
