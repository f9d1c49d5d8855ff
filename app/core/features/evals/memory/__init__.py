"""The memory eval: whether search helps a model answer questions about long conversations."""
