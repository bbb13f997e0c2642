"""Making, watching and guarding requests."""
