"""What git says about lines of code: blame, diffs, moves and reformatting."""
