"""The links between entries: what each cites or replaced, and the chains that they form."""
