"""A project's root, sub-projects and config, and where its data is stored."""
