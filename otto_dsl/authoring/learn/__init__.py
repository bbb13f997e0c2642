"""`otto learn`."""
