"""Checks: a command's input, a recording of the site, and what the result must be."""
