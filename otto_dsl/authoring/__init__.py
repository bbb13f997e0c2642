"""Tools for writing commands and keeping them working."""
