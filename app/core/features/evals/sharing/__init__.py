"""What an eval puts into the repository: exports and labels."""
