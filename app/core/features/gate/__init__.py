"""The gate: checks whether a sentence covers what the next phase of work requires."""
