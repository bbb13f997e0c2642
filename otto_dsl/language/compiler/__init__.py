"""From YAML to a checked command."""
