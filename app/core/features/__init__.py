"""What ktw does, a package for each feature."""
