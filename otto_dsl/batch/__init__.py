"""One command, run for each row of a file."""
