"""The agent eval: whether a coding agent finds entries better with ktw than without."""
