"""From YAML to a checked program. Knows no browser."""
