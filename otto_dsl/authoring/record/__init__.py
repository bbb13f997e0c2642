"""`otto record`."""
