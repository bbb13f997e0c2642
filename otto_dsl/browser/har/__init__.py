"""Recording and replaying traffic as HAR files."""
