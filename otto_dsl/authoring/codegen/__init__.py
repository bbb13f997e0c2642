"""Writing command files."""
