"""The warm process, its socket and its client."""
