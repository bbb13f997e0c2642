"""Writing results as CSV, xlsx, YAML and JSON."""
