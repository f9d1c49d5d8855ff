"""The File view: a file with the reason for each line."""
