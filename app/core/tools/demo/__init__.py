"""`ktw-tui --demo`: a temporary repository with a stand-in agent."""
