"""Finding, loading and linting command files."""
