"""The command line: it parses arguments, runs a command and prints its reply."""
