"""One module for each `otto` command."""
